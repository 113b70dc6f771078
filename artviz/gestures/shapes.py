"""What stock VocalTractLab accepts on each tier: the shapes of its speaker JD3, and its limits."""

from dataclasses import replace
from typing import NamedTuple

from artviz.data.phones import Manner
from artviz.data.score import (
    BODY,
    GLOTTIS,
    LIPS,
    LUNGS,
    ORAL_TIERS,
    PITCH,
    TIP,
    VELUM,
    VOWEL,
    Gesture,
)

MIN_DURATION = 0.001
TIME_CONSTANT = 0.012
"""VocalTractLab's default, in seconds."""

_SHAPES = {
    VOWEL: "i I e E E: a O o U u y Y 2 9 @ 6 6_low 6_mid",
    LIPS: "ll-labial-closure ll-dental-fricative",
    TIP: "tt-dental-fricative tt-alveolar-closure tt-alveolar-fricative tt-alveolar-lateral "
    "tt-postalveolar-closure tt-postalveolar-fricative tt-postalveolar-lateral",
    BODY: "tb-palatal-fricative tb-velar-closure tb-uvular-fricative",
    GLOTTIS: "modal breathy pressed whisper hoarse hoarse2 h stop default "
    "voiced-fricative voiceless-fricative voiced-plosive voiceless-plosive",
}
_MANNERS: dict[str, Manner] = {
    "closure": "stop",
    "fricative": "fricative",
    "lateral": "approximant",
}


class Limits(NamedTuple):
    """The least and the greatest of each number in a gesture."""

    value: tuple[float, float] = (0.0, 0.0)
    time_constant: tuple[float, float] = (0.005, 0.04)
    slope: tuple[float, float] = (0.0, 0.0)


LIMITS = dict.fromkeys(ORAL_TIERS, Limits()) | {
    VELUM: Limits(value=(-0.1, 1.0), time_constant=(0.01, 0.04)),
    GLOTTIS: Limits(time_constant=(0.01, 0.04)),
    PITCH: Limits(value=(48.0, 108.0), slope=(-80.0, 80.0)),
    LUNGS: Limits(value=(0.0, 16_000.0)),
}


def choices(tier: str) -> tuple[str, ...]:
    """The shapes of a tier; none if it takes numbers."""
    return tuple(_SHAPES.get(tier, "").split())


def tier_of(shape: str) -> str | None:
    return next((tier for tier in _SHAPES if shape in choices(tier)), None)


def manner_of(shape: str | float) -> Manner | None:
    """The manner of an oral shape. A nasal is a stop here: the velum has its own tier."""
    tier = tier_of(str(shape))
    if tier == VOWEL:
        return "vowel"
    return _MANNERS[str(shape).rpartition("-")[2]] if tier in ORAL_TIERS else None


def limited(tier: str, gesture: Gesture) -> Gesture:
    """`gesture` with every number in range, so that VocalTractLab corrects none."""
    limits, value = LIMITS[tier], gesture.value
    return replace(
        gesture,
        value=value if isinstance(value, str) else _within(value, *limits.value),
        duration=max(round(float(gesture.duration), 6), MIN_DURATION),
        time_constant=_within(gesture.time_constant, *limits.time_constant),
        slope=_within(gesture.slope, *limits.slope),
    )


def _within(number: float, low: float, high: float) -> float:
    return min(max(round(float(number), 6), low), high)
