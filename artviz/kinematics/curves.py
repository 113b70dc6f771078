"""Smooth curves through points, and distances to them."""

import numpy as np

from artviz.base.signals import Array


def cubic(values: Array, positions: Array) -> Array:
    """Rows of `values` (points, dimensions) at fractional indices, on a Catmull-Rom spline."""
    padded = np.concatenate([2 * values[:1] - values[1:2], values, 2 * values[-1:] - values[-2:-1]])
    index = np.clip(positions.astype(int), 0, len(values) - 2)
    t = (positions - index)[:, None]
    a, b, c, d = (padded[index + offset] for offset in range(4))
    return b + 0.5 * t * (c - a + t * (2 * a - 5 * b + 4 * c - d + t * (3 * (b - c) + d - a)))


def rounded(line: Array, step: float = 1.0) -> Array:
    """A line of points x + iy, resampled about every `step` and with its corners eased."""
    along = np.concatenate([[0], np.abs(np.diff(line)).cumsum()])
    even = np.interp(np.linspace(0, along[-1], min(int(along[-1] / step), 200) + 2), along, line)
    for _ in range(4):
        even[1:-1] = (even[:-2] + 2 * even[1:-1] + even[2:]) / 4
    return even


def height(line: Array, x: Array, rise: float = 0.0) -> Array:
    """Of a line of points x + iy from front to back; past its ends, it has the slope `rise`."""
    known = np.maximum.accumulate(line.real)
    return np.interp(x, known, line.imag) + rise * np.abs(x - x.clip(known[0], known[-1]))


def distance_to_line(points: Array, line: Array) -> Array:
    """From each of `points` (n, 2) to the nearest place on the polyline `line` (m, 2)."""
    x, y = points.T
    nearest = np.full(len(points), np.inf)
    for (x0, y0), (dx, dy) in zip(line, np.diff(line, axis=0), strict=False):
        along = np.clip(((x - x0) * dx + (y - y0) * dy) / max(dx * dx + dy * dy, 1e-12), 0, 1)
        nearest = np.minimum(nearest, (x - x0 - along * dx) ** 2 + (y - y0 - along * dy) ** 2)
    return np.sqrt(nearest)
