"""Where the palate is, judged by how high the tongue goes. All lengths are in mm."""

import numpy as np

from artviz.base.signals import Array

_STRAY = 0.002  # The share of samples that is taken for tracking errors.
_SPIKE = 3.0  # So is a column's top that stands this far above those beside it.
_BALL = 35.0  # The radius of the tightest hollow that is kept.
_SMOOTHING = 3.0
_DROP = 3.0


def estimate_palate(tongue: Array) -> Array | None:
    """The smoothed upper envelope of tongue samples (n, 2), from front to back; None if too few.

    It lies too low wherever no sensor touched, as in a short recording.
    """
    x, y = tongue[np.isfinite(tongue).all(axis=1)].T
    if len(x) < 20:
        return None
    front, back = np.quantile(x, [5 * _STRAY, 1 - 5 * _STRAY])
    if not 5 < back - front < 150:  # Too little to go by, or no mouth in millimetres.
        return None
    grid = np.arange(front, back)
    top = _smooth_above(grid, _spanned(grid, _tops(grid, x, y)))
    # Behind the vault the envelope falls because the tongue is low there, not the palate.
    last = np.flatnonzero(top > top.max() - _DROP)[-1]
    return np.column_stack([grid, top])[: max(last + 1, 2)]


def _tops(grid: Array, x: Array, y: Array) -> Array:
    """The highest believable sample in each column; minus infinity where there is none."""
    column = np.round(x - grid[0])
    heights = [np.sort(y[column == index])[::-1] for index in range(len(grid))]
    strays = int(_STRAY * len(x) / len(grid))
    filled = np.flatnonzero([len(each) > strays for each in heights])
    highest = np.array([heights[index][strays] for index in filled])
    beside = np.lib.stride_tricks.sliding_window_view(np.pad(highest, 2, mode="reflect"), 5)
    usual = np.median(beside, axis=1)
    tops = np.full(len(grid), -np.inf)
    tops[filled] = np.where(highest > usual + _SPIKE, usual, highest)
    return tops


def _spanned(grid: Array, tops: Array) -> Array:
    """The underside of a ball rolled over the tops, which spans the room between sensors."""
    centres = np.arange(grid[0] - 3 * _BALL, grid[-1] + 3 * _BALL)
    ball = (centres[:, None] - grid) ** 2 / (2 * _BALL)
    return ((tops - ball).max(axis=1, keepdims=True) + ball).min(axis=0)


def _smooth_above(grid: Array, tops: Array) -> Array:
    """Local linear smoothing, lifted again wherever it cut a peak."""
    offsets, each = grid[:, None] - grid, np.eye(len(grid))
    weights = np.exp(-0.5 * (offsets / _SMOOTHING) ** 2)
    smoother = [np.polyfit(d, each, 1, w=w)[1] for d, w in zip(offsets, weights, strict=True)]
    smooth = smoother @ tops
    for _ in range(5):
        smooth += smoother @ np.maximum(tops - smooth, 0)
    return smooth
