"""Local linear regression with MLTE, as one would write it with the usual libraries."""

import faiss
import numpy as np
from scipy.linalg import solveh_banded
from sklearn.linear_model import Ridge
from sklearn.neighbors import NearestNeighbors

from artviz.base.signals import Array, lowpass
from artviz.data.audio import FRAME_RATE
from artviz.data.sweep import NDS
from artviz.speaker.model import Model

_BATCH = 32  # Frames: all at once would spill out of the processor's cache.
# Left to itself, faiss avoids BLAS for so few queries, and takes four times as long.
faiss.cvar.distance_compute_blas_threshold = 20


class Batched:
    """An exact search by faiss, one batched regression in float32, and SciPy's banded solver.

    It takes its training data, floors and cut-offs from `model`, before anything is timed.
    """

    def __init__(self, model: Model) -> None:
        self.model, rows = model, model.training.rows
        self.points = model.space.points[rows]
        orders = [model.targets(order)[rows] for order in NDS]
        self.targets = [np.hstack(orders[: nd + 1]) for nd in NDS]
        self.index = faiss.IndexFlatL2(self.points.shape[1])
        self.index.add(self.points)

    def invert(self, queries: Array, k: int, nd: int) -> Array:
        distances, rows = self.search(queries, k)
        weights = 1 / np.maximum(distances, 0.01 * self.model.search.radius)
        weights = (weights / weights.sum(axis=1, keepdims=True))[:, None]
        means, variances = np.empty((2, len(queries), self.targets[nd].shape[1]))
        for start in range(0, len(queries), _BATCH):
            batch = slice(start, start + _BATCH)
            y, x = (each.take(rows[batch], axis=0) for each in (self.points, self.targets[nd]))
            w = weights[batch]
            variances[batch] = (w @ np.square(x) - np.square(w @ x))[:, 0].clip(0)
            means[batch] = self.regress(queries[batch], y, x, w)
        means, variances = (each.reshape(len(queries), nd + 1, -1) for each in (means, variances))
        smooth = _mlte(means, 1 / (variances + self.model.floors(nd))) if nd else means[:, 0]
        return lowpass(smooth, self.model.cutoffs(nd), FRAME_RATE) + self.model.training.mean

    def search(self, queries: Array, k: int) -> tuple[Array, Array]:
        squares, rows = self.index.search(queries, k)
        return np.sqrt(squares.clip(0)), rows

    def regress(self, queries: Array, y: Array, x: Array, weights: Array) -> Array:
        centre = weights @ y
        y -= centre
        weighted = y.swapaxes(1, 2) * weights
        gram = weighted @ y
        diagonal = np.einsum("fii->fi", gram)
        diagonal += diagonal.sum(axis=1, keepdims=True) / y.shape[1] + 1e-6
        along = np.linalg.solve(gram, (queries[:, None] - centre).swapaxes(1, 2))
        return ((weights + along.swapaxes(1, 2) @ weighted) @ x)[:, 0]


class PerFrame(Batched):
    """The same with scikit-learn's neighbours, and one of its `Ridge` models for each frame."""

    def __init__(self, model: Model) -> None:
        super().__init__(model)
        self.neighbours = NearestNeighbors(algorithm="brute").fit(self.points)

    def search(self, queries: Array, k: int) -> tuple[Array, Array]:
        return self.neighbours.kneighbors(queries, k)

    def regress(self, queries: Array, y: Array, x: Array, weights: Array) -> Array:
        estimates = []
        for query, points, targets, (weight,) in zip(queries, y, x, weights, strict=True):
            trace = (weight @ np.square(points - weight @ points)).sum()
            ridge = Ridge(trace / len(points)).fit(points, targets, sample_weight=weight)
            estimates.append(ridge.predict(query[None])[0])
        return np.array(estimates)


def _mlte(means: Array, precisions: Array) -> Array:
    """Both have the shape (frames, orders, channels)."""
    frames, orders, channels = means.shape
    bands, right = np.zeros((2 * orders - 1, frames, channels)), np.zeros((frames, channels))
    stencil = np.ones(1)
    for order in range(orders):
        inner = slice(order, frames - order)
        precision, mean = precisions[inner, order], means[inner, order]
        for i in range(0, len(stencil), 2):
            right[i : i + len(mean)] += stencil[i] * precision * mean
            for j in range(i, len(stencil), 2):
                bands[j - i, i : i + len(mean)] += stencil[i] * stencil[j] * precision
        stencil = np.convolve(stencil, [-0.5, 0, 0.5])
    solved = [solveh_banded(bands[..., c], right[:, c], lower=True) for c in range(channels)]
    return np.array(solved).T
