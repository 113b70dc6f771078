"""Labelled stretches of time, as in a Praat interval tier."""

from dataclasses import dataclass

from artviz.data.phones import Alphabet, Phone, phone


@dataclass(frozen=True)
class Interval:
    start: float
    end: float
    label: str


@dataclass(frozen=True)
class Tier:
    name: str
    intervals: tuple[Interval, ...]
    """In order, without overlap; there may be gaps."""
    alphabet: Alphabet | None = None
    model_labelled: bool = False

    def phone(self, interval: Interval) -> Phone | None:
        return phone(interval.label, self.alphabet)

    def ipa(self, interval: Interval) -> str:
        """The label in IPA where it is a known phone, and as written otherwise."""
        known = self.phone(interval)
        return known.ipa if known else interval.label

    def at(self, time: float) -> Interval | None:
        return next((each for each in self.intervals if each.start <= time < each.end), None)
