"""Telling speech from pauses, by energy relative to the recording's own speech and noise."""

import numpy as np

from artviz.base.signals import Array, runs
from artviz.data.audio import ANALYSIS_RATE, FRAME_RATE, Audio

_HOP = ANALYSIS_RATE // FRAME_RATE
_BLOCK = 6000 * _HOP
_SILENT_DB = -100.0
_SHORTEST_PAUSE = 15
"""In frames. A shorter silence is a stop's closure."""
_SHORTEST_SPEECH = 4


def find_speech(audio: Audio) -> Array:
    """Start and end in seconds of each stretch of speech, shape (stretches, 2)."""
    level = _level_db(audio.speech)
    heard = level[level > _SILENT_DB]
    if len(heard) < _SHORTEST_SPEECH:
        return np.empty((0, 2))
    loud, noise = np.sort(heard)[-_SHORTEST_SPEECH], np.percentile(heard, 5)
    # A held vowel has no frames of noise: what is near the loudest is always speech.
    threshold = np.clip(noise + 6, loud - 42, loud - 12)
    active = level > threshold
    for start, stop in runs(~active):
        if stop - start < _SHORTEST_PAUSE and start > 0 and stop < len(active):
            active[start:stop] = True
    # Breaths and clicks stay weak or short.
    clear = min(threshold + 10, loud - 6)
    stretches = [
        (start, stop)
        for start, stop in runs(active)
        if (level[start:stop] >= clear).sum() >= _SHORTEST_SPEECH
    ]
    return np.reshape(stretches, (-1, 2)) / FRAME_RATE


def within(speech: Array, times: Array) -> Array:
    """Which of `times` lie in one of the stretches."""
    return np.searchsorted(speech.ravel(), times, side="right") % 2 == 1


def _level_db(samples: Array) -> Array:
    """The level of each whole 10 ms, pre-emphasised: fricatives count, and hum does not."""
    power = [np.empty(0)]
    for start in range(0, len(samples) - _HOP + 1, _BLOCK):
        block = samples[start : start + _BLOCK]
        frames = block[: len(block) // _HOP * _HOP].reshape(-1, _HOP).astype(float)
        power.append(np.var(frames[:, 1:] - 0.9 * frames[:, :-1], axis=1))
    return 10 * np.log10(np.concatenate(power) + 1e-20)
