"""From a written sentence to phones in MOCHA's set."""

import re
from dataclasses import dataclass
from functools import cache

from artviz.data.phones import ALPHABETS, PAUSE, Kind
from tools.demo_speaker.texts import rows_of

_BEFORE_LINKING_R = ("@", "@@", "aa", "oo", "i@", "eir")
_BEFORE_VOWELS = {"the": ["dh", "iy"], "to": ["t", "uu"]}
_AT_PHRASE_ENDS = {"from": ["f", "r", "o", "m"]}


@dataclass
class Segment:
    """One phone or pause. The times are seconds, which `timing` fills in."""

    label: str
    word: int | None = None
    """Its index in the sentence."""
    stress: int = 0
    """1 for primary and 2 for secondary stress, on vowels."""
    start: float = 0.0
    release: float = 0.0
    """When a stop or affricate opens; for any other phone, its end."""
    end: float = 0.0

    @property
    def kind(self) -> Kind:
        return ALPHABETS["mocha"].get(self.label, PAUSE).kind

    @property
    def voiced(self) -> bool:
        return ALPHABETS["mocha"].get(self.label, PAUSE).voiced

    @property
    def vocalic(self) -> bool:
        return self.kind in ("vowel", "diphthong")

    @property
    def obstruent(self) -> bool:
        return self.kind in ("stop", "affricate", "fricative") and self.label != "h"

    def at(self, fraction: float) -> float:
        return self.start + fraction * (self.end - self.start)


def words_of(sentence: str) -> list[str]:
    return re.findall(r"\w+", sentence)


def pronounce(sentence: str) -> list[Segment]:
    """The phones of a sentence, with a pause at each end and at each comma."""
    segments = [Segment("sil")]
    index = 0
    for phrase in sentence.lower().split(","):
        words = words_of(phrase)
        for word, following in zip(words, [*words[1:], None], strict=True):
            for phone in _phones_of(word, following):
                stress = int(phone[-1]) if phone[-1].isdigit() else 0
                segments.append(Segment(phone.rstrip("12"), index, stress))
            index += 1
        segments.append(Segment("sil"))
    return segments


def in_context(segments: list[Segment]) -> list[tuple[Segment, Segment, Segment]]:
    """Each segment but the outer pauses, between the one before and the one after."""
    return list(zip(segments, segments[1:], segments[2:], strict=False))


def _phones_of(word: str, following: str | None) -> list[str]:
    """The lexicon's phones, as the next word or the phrase's end changes them."""
    phones = _lexicon()[word]
    if following is None:
        return _AT_PHRASE_ENDS.get(word, phones)
    if not Segment(_lexicon()[following][0].rstrip("12")).vocalic:
        return phones
    if word.endswith(("r", "re")) and phones[-1].rstrip("12") in _BEFORE_LINKING_R:
        return [*phones, "r"]
    return _BEFORE_VOWELS.get(word, phones)


@cache
def _lexicon() -> dict[str, list[str]]:
    return {word: phones for word, *phones in rows_of("lexicon.txt")}
