"""Where the palate is, judged by how high the tongue goes."""

import numpy as np

from artviz.base.signals import Array

_STEP = 1.0  # mm
_STRAY = 0.002  # The share of samples taken for tracking errors.
_BRIDGE = 35.0  # mm; the radius of the tightest hollow that is kept.
_SMOOTHING = 3.0  # mm
_DROP = 3.0  # mm


def estimate_palate(tongue: Array) -> Array | None:
    """The smoothed upper envelope of tongue samples (n, 2), from front to back; None if too few.

    It lies too low wherever the tongue never touched, as in a short recording.
    """
    x, y = tongue[np.isfinite(tongue).all(axis=1)].T
    if len(x) < 20:
        return None
    front, back = np.quantile(x, [5 * _STRAY, 1 - 5 * _STRAY])
    if not 5 < back - front < 150:  # Too little to go by, or no mouth in millimetres.
        return None
    grid = np.arange(front, back, _STEP)
    column = np.round((x - front) / _STEP)
    heights = (y[column == index] for index in range(len(grid)))
    top = np.array([np.quantile(each, 1 - _STRAY) if len(each) else -np.inf for each in heights])

    # A ball rolled over the top spans the stretches between sensors, where no sample lies.
    offsets = grid[:, None] - grid
    ball = offsets**2 / (2 * _BRIDGE)
    top = ((top - ball).max(axis=1) + ball).min(axis=1)
    weights = np.exp(-0.5 * (offsets / _SMOOTHING) ** 2)
    top = np.array([np.polyfit(d, top, 1, w=w)[1] for d, w in zip(offsets, weights, strict=True)])

    # Behind the vault the envelope falls because the tongue is low there, not the palate.
    last = np.flatnonzero(top > top.max() - _DROP)[-1]
    return np.column_stack([grid, top])[: max(last + 1, 2)]
