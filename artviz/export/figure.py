"""A view of an utterance as a figure for print."""

from dataclasses import dataclass

from artviz.data.audio import Audio
from artviz.data.lanes import Lane, Strip
from artviz.data.tracks import Tracks
from artviz.kinematics.outline import Anatomy

SUFFIXES = (".pdf", ".svg", ".png")


@dataclass(frozen=True)
class Waveform:
    audio: Audio


@dataclass(frozen=True)
class Spectrogram:
    audio: Audio
    window_ms: float = 5.0
    ceiling_hz: float = 5000.0
    range_db: float = 50.0


@dataclass(frozen=True)
class Side:
    anatomy: Anatomy
    measured: Tracks | None
    estimated: Tracks | None
    time: float


@dataclass(frozen=True)
class FigureContent:
    start: float
    end: float
    rows: tuple[Waveform | Spectrogram | Strip | Lane, ...]
    """From top to bottom, over one time axis."""
    title: str = ""
    side: Side | None = None
    caption: str = ""
    """Small print below, such as whose anatomy an estimate shows."""
