"""SABR's four stages, with the equations numbered as in the SABR paper.

Frames are (frames, dimensions) and anchors (anchors, dimensions), each row of length 1; a frame
of zeros is a pause. Weights are (frames, anchors), float32.
"""

from collections.abc import Sequence

import numpy as np

from artviz.base.progress import Progress, silent, tracked
from artviz.base.signals import Array, runs
from artviz.data.phones import MANNERS, Manner

TASK = "Finding SABR weights"

_BLOCK = 1000
"""Frames at a time: few enough to stay in the processor's cache."""
_RELAXATION = 1.8
_ITERATIONS = 100


def sparse_weights(
    frames: Array, anchors: Array, sparsity: float, progress: Progress = silent
) -> Array:
    """Per frame x, the w >= 0 that minimises 0.5 |x - Aw|^2 + sparsity |w|_1.

    By over-relaxed ADMM, all frames at once. With the weights as the positive part of one variable
    t and their multipliers as its negative part, a step is t <- (1 - a/2) t + |t| M + c.
    """
    penalty = 0.02 + 0.8 * np.sqrt(sparsity)  # It affects only how fast the steps converge.
    identity = np.eye(len(anchors))
    inverse = np.linalg.inv(anchors @ anchors.T + penalty * identity)
    step = (_RELAXATION * (penalty * inverse - identity / 2)).astype(np.float32)
    weights = np.zeros((len(frames), len(anchors)), np.float32)
    spoken = np.flatnonzero(frames.any(axis=1))
    for start in tracked(range(0, len(spoken), _BLOCK), TASK, progress):
        rows = spoken[start : start + _BLOCK]
        pull = (_RELAXATION * (frames[rows] @ anchors.T - sparsity) @ inverse).astype(np.float32)
        t = pull.copy()
        for _ in range(_ITERATIONS):
            moved = np.abs(t) @ step
            t *= 1 - _RELAXATION / 2
            t += moved
            t += pull
        weights[rows] = np.maximum(t, 0)
    return weights


def windowed_weights(
    frames: Array, anchors: Array, weights: Array, reach: int, progress: Progress = silent
) -> Array:
    """Equations 2 and 3: refit with the two anchors strongest within `reach` frames either side."""
    windowed = np.zeros_like(weights)
    gram = anchors @ anchors.T
    for start in tracked(range(0, len(frames), _BLOCK), TASK, progress):
        block, first = slice(start, start + _BLOCK), max(start - reach, 0)
        sums = moving_sum(weights[first : block.stop + reach], reach)[start - first :][:_BLOCK]
        rows = np.arange(len(sums))
        fits = frames[block] @ anchors.T
        fits[sums <= 0] = -np.inf  # An anchor that is silent all through the window stays so.
        one = sums.argmax(axis=1)
        sums[rows, one] = -1
        two = sums.argmax(axis=1)
        pair = _two_anchor_nnls(fits[rows, one], fits[rows, two], gram[one, two])
        windowed[start + rows, two], windowed[start + rows, one] = pair[1], pair[0]
    return windowed


def manner_weights(weights: Array, manners: Sequence[Manner]) -> Array:
    """Equation 4: the sums by each anchor's manner, shape (frames, MANNERS)."""
    return weights @ np.equal.outer(manners, MANNERS).astype(np.float32)


def manner_filtered(weights: Array, manners: Sequence[Manner], channels: Array) -> Array:
    """Equation 5: in each run of a manner's channel, its strongest anchor takes all the weight."""
    filtered = np.zeros_like(weights)
    for manner, channel in zip(MANNERS, channels.T, strict=True):
        active = channel > 0
        if active.any():
            members = np.flatnonzero(np.equal(manners, manner))
            starts, stops = runs(active).T
            # These anchors are zero between the runs, so a sum may go on to the next start.
            winners = members[np.add.reduceat(weights[:, members], starts).argmax(axis=1)]
            filtered[active, np.repeat(winners, stops - starts)] = channel[active]
    return filtered


def moving_sum(values: Array, reach: int) -> Array:
    """Sums of each row and `reach` rows either side; exactly zero where they all are."""
    totals = np.cumsum(np.pad(values, ((reach + 1, reach), (0, 0))), axis=0, dtype=float)
    return totals[2 * reach + 1 :] - totals[: len(values)]


def _two_anchor_nnls(one: Array, two: Array, cosine: Array) -> tuple[Array, Array]:
    """Non-negative least squares in closed form, from a frame's products with two unit anchors."""
    one, two = np.maximum(one, -2), np.maximum(two, -2)
    determinant = np.maximum(1 - cosine**2, 1e-6)
    joint = (one - cosine * two) / determinant, (two - cosine * one) / determinant
    both = (joint[0] > 0) & (joint[1] > 0)
    return (
        np.where(both, joint[0], np.maximum(one, 0) * (one >= two)),
        np.where(both, joint[1], np.maximum(two, 0) * (one < two)),
    )
