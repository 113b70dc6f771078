"""A VocalTractLab gestural score."""

from collections.abc import Mapping
from dataclasses import dataclass

TIERS = {
    "vowel-gestures": "Vowel",
    "lip-gestures": "Lips",
    "tongue-tip-gestures": "Tongue tip",
    "tongue-body-gestures": "Tongue body",
    "velic-gestures": "Velum",
    "glottal-shape-gestures": "Glottis",
    "f0-gestures": "Pitch",
    "lung-pressure-gestures": "Lungs",
}


@dataclass(frozen=True)
class Gesture:
    value: str | float
    """A shape's name, or a number on the velic, f0 and lung pressure tiers."""
    duration: float
    time_constant: float
    """Seconds; a smaller one is a greater effort."""
    slope: float = 0.0
    neutral: bool = False


@dataclass(frozen=True)
class Score:
    tiers: Mapping[str, tuple[Gesture, ...]]
    """For each of TIERS, gestures end to end from time 0. A gap is a neutral gesture."""

    @property
    def duration(self) -> float:
        return max(sum(gesture.duration for gesture in tier) for tier in self.tiers.values())

    def spans(self, tier: str) -> list[tuple[float, float, Gesture]]:
        """Each gesture of a tier with its start and end."""
        spans, start = [], 0.0
        for gesture in self.tiers[tier]:
            spans.append((start, start + gesture.duration, gesture))
            start += gesture.duration
        return spans
