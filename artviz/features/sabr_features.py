"""The two kinds of features that SABR decomposes, at any times."""

import numpy as np

from artviz.base.progress import Progress
from artviz.base.signals import Array, interpolate
from artviz.data.audio import ANALYSIS_RATE, Audio
from artviz.data.settings import Features
from artviz.features.encoder import HOP, LAYERS, SPAN, hidden_states
from artviz.features.envelope import envelope_mfcc
from artviz.features.wav2vec2 import WIDTH

RECIPES: dict[Features, str] = {"mfcc": "envelope", "neural": f"layer{LAYERS[-1]}"}
"""What each stands for here, as part of a file name."""


def sabr_features(
    audio: Audio, features: Features, times: Array, projection: Array | None, progress: Progress
) -> Array:
    """Shape (times, dimensions). `projection` is applied on the way, which saves much memory."""

    def projected(frames: Array) -> Array:
        return frames if projection is None else frames @ projection

    if features == "mfcc":
        return projected(envelope_mfcc(audio.speech, times, progress))
    states = [projected(block[:, -WIDTH:].copy()) for block in hidden_states(audio, progress)]
    return interpolate(np.concatenate(states), (times * ANALYSIS_RATE - SPAN / 2) / HOP)
