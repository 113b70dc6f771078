"""The sound and the movements of a score, from the real VocalTractLab."""

import math
from collections.abc import Callable
from functools import partial

import numpy as np

from artviz.base.errors import ArtvizError
from artviz.base.progress import Progress, silent
from artviz.base.signals import Array
from artviz.base.worker import in_worker
from artviz.data.audio import Audio
from artviz.data.score import Score
from artviz.data.tracks import Tracks
from artviz.gestures import vtl
from artviz.gestures.shapes import MIN_DURATION, limited
from artviz.gestures.split import split

_PEAK = 0.7


def synthesise(score: Score, progress: Progress = silent) -> Audio:
    """Speech as long as the score, at a comfortable level."""
    samples = _in_parts(score, vtl.sound, vtl.AUDIO_RATE, progress)
    # The floor keeps a silent score from being turned up into noise.
    samples *= _PEAK / max(np.abs(samples).max(), 0.01)
    return Audio(samples, vtl.AUDIO_RATE)


def synthetic_ema(score: Score, progress: Progress = silent) -> Tracks:
    """Lips, jaw and tongue at VocalTractLab's default sensor positions."""
    values = _in_parts(score, vtl.movements, vtl.SENSOR_RATE, progress)
    return Tracks(values, vtl.CHANNELS, vtl.SENSOR_RATE, origin="synthesised")


def _in_parts(score: Score, job: Callable[[Score], Array], rate: int, progress: Progress) -> Array:
    """The rows that `job` gives, `rate` a second, for a score of any length."""
    duration = score.duration
    if duration < MIN_DURATION:
        raise ArtvizError("The score is empty: there is nothing to synthesise.")

    def waiting(start: float, length: float, seconds: float) -> None:
        # The library does not say how far it is. It works at about the speed of speech.
        done = length * math.tanh(seconds / (length + 0.5))
        progress(f"Synthesising the {job.__name__}", (start + done) / duration)

    results = []
    for start, part in split(score):
        length = part.duration
        in_range = Score({t: tuple(limited(t, g) for g in each) for t, each in part.tiers.items()})
        rows = in_worker(partial(job, in_range), "VocalTractLab", partial(waiting, start, length))
        if not np.isfinite(rows).all():
            raise ArtvizError(
                "VocalTractLab became unstable on this score. Try less lung pressure."
            )
        count = max(round((start + length) * rate) - round(start * rate), 1)
        results.append(rows[np.minimum(np.arange(count), len(rows) - 1)])
    return np.concatenate(results, dtype=np.float32)
