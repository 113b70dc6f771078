"""Turning the labels in a file into a tier."""

from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path

from artviz.base.errors import ArtvizError
from artviz.base.limits import MAX_AUDIO_SECONDS
from artviz.data.phones import Alphabet, alphabet_of
from artviz.data.tiers import Interval, Tier


def checked_tier(path: Path, name: str, intervals: Iterable[Interval]) -> Tier:
    """In order and without overlap: a label ends where the next begins, at the latest.

    Labels without text or duration are left out. One wholly inside another is refused, since
    nothing says which is meant.
    """
    labelled = [replace(each, label=each.label.strip()) for each in intervals if each.label.strip()]
    for each in labelled:
        if not -MAX_AUDIO_SECONDS <= each.start <= each.end <= 2 * MAX_AUDIO_SECONDS:
            raise ArtvizError(f"{path.name}: {_quoted(each)} has impossible times. Correct them.")
    lasting = {each for each in labelled if each.start < each.end}
    kept: list[Interval] = []
    for each in sorted(lasting, key=lambda each: (each.start, -each.end, each.label)):
        if kept and each.start < kept[-1].end:
            if each.end <= kept[-1].end:
                raise ArtvizError(
                    f"{path.name}: {_quoted(each)} overlaps all the way with "
                    f"{_quoted(kept[-1])}. Correct the times, or remove one."
                )
            kept[-1] = replace(kept[-1], end=each.start)
        kept.append(each)
    return Tier(name, tuple(kept))


def in_alphabet(phones: Tier | None, alphabet: Alphabet | None) -> Tier | None:
    """`phones` in the corpus's `alphabet`, or without one in whichever explains its labels."""
    if phones is None:
        return None
    labels = (each.label for each in phones.intervals)
    return replace(phones, alphabet=alphabet or alphabet_of(labels))


def _quoted(interval: Interval) -> str:
    return f"“{interval.label[:30]}” ({interval.start:g} to {interval.end:g} s)"
