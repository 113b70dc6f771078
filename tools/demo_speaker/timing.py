"""How long each phone lasts, by rules in the manner of Klatt's (1979).

Context stretches or shrinks only the part of a phone's duration above its minimum.
"""

import numpy as np

from tools.demo_speaker.pronounce import Segment, in_context
from tools.demo_speaker.style import Style

# Shortest and inherent duration in ms. A stop's is that of its closure.
_DURATIONS = {
    "@": (44, 80),
    "i u": (44, 95),
    "iy": (65, 135),
    "e uh o": (60, 125),
    "a": (75, 160),
    "ii uu": (65, 160),
    "aa oo @@ ei ou": (90, 200),
    "ai ow oi i@ eir": (105, 225),
    "p": (55, 85),
    "b k": (48, 72),
    "t g ch jh": (38, 62),
    "d": (32, 55),
    "s sh": (65, 120),
    "f th": (72, 112),
    "z zh": (58, 88),
    "v": (48, 68),
    "dh": (32, 50),
    "h": (45, 80),
    "m ng": (52, 80),
    "n": (38, 68),
    "l r w y": (42, 78),
}
DURATIONS = {label: pair for labels, pair in _DURATIONS.items() for label in labels.split()}
# From release to the next phone, in ms: burst, friction and aspiration at their fullest.
_RELEASES = {"p": 50, "t": 65, "k": 65, "b": 8, "d": 14, "g": 20, "ch": 80, "jh": 48}


def set_times(segments: list[Segment], style: Style, random: np.random.Generator) -> None:
    time = segments[0].release = segments[0].end = random.uniform(0.3, 0.45)
    for index, (before, segment, after) in enumerate(in_context(segments), 1):
        segment.start = time
        if segment.kind == "pause":
            held = random.uniform(0.14, 0.3)
        else:
            shortest, inherent = DURATIONS[segment.label]
            stretch = _stretch(segments, index) * random.lognormal(0, 0.12)
            held = (shortest + (inherent - shortest) * stretch) / 1000
        segment.release = time + held / style.tempo
        time = segment.end = segment.release + _release(before, segment, after) / style.tempo**0.5
    last = segments[-1]
    last.start = time
    last.release = last.end = time + random.uniform(0.35, 0.5)


def _stretch(segments: list[Segment], index: int) -> float:
    before, segment, after = segments[index - 1 : index + 2]
    ahead = next(each for each in segments[index + 1 :] if each.vocalic or each.kind == "pause")
    final = ahead.kind == "pause"
    if not segment.vocalic:
        stretch = 1.9 if final else 1.0 if ahead.stress and ahead.word == segment.word else 0.55
        for neighbour in (before, after):
            if not neighbour.vocalic and neighbour.kind != "pause":
                stretch *= 0.65
        return stretch
    stretch = (0.33, 1.0, 0.7)[segment.stress]
    if final:
        stretch = stretch * 1.55 if segment.stress else 1.4 if after.kind == "pause" else 0.7
    if ahead.word == segment.word:
        stretch *= 0.65
    if after.word != segment.word:
        return stretch * 1.1
    if after.obstruent:
        return stretch * (1.1 if after.voiced else 0.65)
    return stretch * 0.85


def _release(before: Segment, segment: Segment, after: Segment) -> float:
    full = _RELEASES.get(segment.label, 0) / 1000
    if after.kind == "pause":
        return max(full, 0.04) if full else 0
    if segment.kind == "affricate":
        return full
    if after.obstruent or after.kind == "nasal":
        return 0  # The next constriction hides the release.
    if before.label == "s" and before.word == segment.word == after.word:
        return full * 0.35
    if after.kind == "approximant" and after.word == segment.word:
        return full * 1.3
    onset = after.word == segment.word and (after.stress or before.word != segment.word)
    return full if onset or segment.voiced else full * 0.65
