"""Keyframes: the moments at which the weights, or the sensors, say that something happens."""

import numpy as np

from artviz.base.signals import Array, lowpass
from artviz.data.tracks import Tracks
from artviz.sabr.weights import moving_sum

_SMOOTHING_S = 0.015
EMA_CUTOFF_HZ = 8.0
"""It sets how many speed peaks there are, so it is not a setting."""


def weight_keyframes(weights: Tracks) -> Array:
    """Equation 6: the union of every channel's positive peaks, after smoothing; in seconds."""
    reach = int(_SMOOTHING_S / 2 * weights.rate)
    found = [_peaks(moving_sum(channel[:, None], reach)[:, 0]) for channel in weights.values.T]
    return weights.start + np.unique(np.concatenate(found)) / weights.rate


def ema_keyframes(ema: Tracks) -> Array:
    """Equation 7: the union of every sensor's speed peaks, in seconds."""
    found = [np.empty(0, int)]
    for sensor in ema.sensors:
        steps = np.diff(lowpass(ema.sensor(sensor), EMA_CUTOFF_HZ, ema.rate), axis=0)
        found.append(_peaks(np.linalg.norm(steps, axis=1)))
    return ema.start + (np.unique(np.concatenate(found)) + 0.5) / ema.rate


def _peaks(values: Array) -> Array:
    """The local maxima; of a flat top, its middle. A gap's edge is none."""
    slope = np.diff(values)
    moving = np.flatnonzero(slope)
    tops = (slope[moving[:-1]] > 0) & (slope[moving[1:]] < 0)
    return (moving[:-1][tops] + 1 + moving[1:][tops]) // 2
