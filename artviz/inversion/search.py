"""The nearest training frames, looked for only in the nearest cells of the space."""

from dataclasses import dataclass

import numpy as np

from artviz.base.progress import Progress, silent
from artviz.base.signals import Array
from artviz.inversion.parallel import CORES, in_blocks

CELL = 256
"""Points in a cell. All are equally full, so a query's candidates form a rectangular array."""
CANDIDATES = 8192
"""How many of the allowed points each query is compared with."""
_QUERIES = 256  # The most that one thread handles at once.


@dataclass(frozen=True, eq=False)
class Found:
    """Each query's neighbours, nearest first. All arrays have the shape (queries, k)."""

    slots: Array
    """Rows of `Index.table`."""
    rows: Array
    """Rows of the points that the index was made from."""
    distances: Array


def arrange(points: Array, progress: Progress = silent) -> Array:
    """An order of `points` in which each run of CELL lies close together.

    The points are halved again and again, along the line between their two means.
    """
    order = np.arange(len(points), dtype=np.int32)
    parts = [(0, len(points))]
    while parts:
        start, stop = parts.pop()
        cells = -(-(stop - start) // CELL)
        if cells < 2:
            continue
        progress("Indexing the frames", start / len(points))
        members = points.take(order[start:stop], axis=0)
        along = members @ _widest(members[:: -(-len(members) // (2 * CELL))])
        half = cells // 2 * CELL
        order[start:stop] = order[start:stop][np.argpartition(along, half)]
        parts += [(start + half, stop), (start, start + half)]
    return order


def _widest(sample: Array) -> Array:
    """The direction that best splits `sample` in two."""
    sample = sample - sample.mean(axis=0)
    direction = sample[np.argmax(np.einsum("nd,nd->n", sample, sample))]
    for _ in range(8):
        direction = np.sign(sample @ direction) @ sample
    return direction


class Index:
    """`points` (frames, dimensions) laid out cell by cell, in the `order` from `arrange`."""

    def __init__(self, points: Array, order: Array) -> None:
        self.order = np.pad(order, (0, -len(order) % CELL))
        self.count = len(points)
        self.centre = points.mean(axis=0)
        self.table = np.ones((len(self.order), points.shape[1] + 1), np.float32)
        """Centred, which keeps float32 accurate, and with a last column of ones."""
        np.subtract(points.take(self.order, axis=0), self.centre, out=self.table[:, :-1])
        self.squares = np.einsum("nd,nd->n", self.table, self.table) - 1

    def extended(self, queries: Array) -> Array:
        """`queries` in the form of the table's rows."""
        return np.pad(
            (queries - self.centre).astype(np.float32), ((0, 0), (0, 1)), constant_values=1
        )


class Search:
    """An index of which only the `allowed` rows (a mask) may be found."""

    def __init__(self, index: Index, allowed: Array) -> None:
        self.index = index
        self.count = int(allowed.sum())
        usable = allowed[index.order]
        usable[index.count :] = False
        self._cells = index.table.reshape(-1, CELL, index.table.shape[1])
        self._squares = np.where(usable, index.squares, np.inf).reshape(-1, CELL)
        sums = (usable.reshape(-1, 1, CELL).astype(np.float32) @ self._cells)[:, 0]
        self._members = sums[:, -1]
        self._centres = sums[:, :-1] / np.maximum(self._members, 1)[:, None]
        self.radius = float(np.sqrt(index.squares[usable].mean().clip(1e-6)))
        """The points' root mean square distance from their centre."""

    def nearest(self, queries: Array, k: int, candidates: int = CANDIDATES) -> Found:
        """Up to `k` neighbours for each of `queries` (frames, dimensions).

        With as many `candidates` as there are points, the search is exact. A neighbour at an
        infinite distance is none: it fills the row where the nearest cells had too few.
        """
        queries = self.index.extended(queries)[:, :-1]
        filled = np.count_nonzero(self._members)
        probes = min(filled, -(-candidates * filled // self.count))
        k = min(k, self.count)
        slots = np.empty((len(queries), k), np.intp)
        squares = np.empty((len(queries), k), np.float32)

        def find(block: slice) -> None:
            slots[block], squares[block] = self._scan(queries[block], k, probes)

        in_blocks(find, len(queries), min(_QUERIES, -(-len(queries) // CORES)))
        squares += np.einsum("nd,nd->n", queries, queries)[:, None]
        return Found(slots, self.index.order.take(slots), np.sqrt(squares.clip(0)))

    def _scan(self, queries: Array, k: int, probes: int) -> tuple[Array, Array]:
        """Slots of the neighbours y of each query q, and |y|^2 - 2 q.y."""
        queries = -2 * queries
        far = queries @ self._centres.T + np.einsum("cd,cd->c", self._centres, self._centres)
        far[:, self._members == 0] = np.inf
        probed = np.argpartition(far, probes - 1, axis=1)[:, :probes].ravel()

        # Cell by cell, so that each is read once for all the queries that visit it.
        visits = np.argsort(probed, kind="stable")
        visitors = queries.take(visits // probes, axis=0)
        scores = np.empty((len(visits), CELL), np.float32)
        cells, starts = np.unique(probed[visits], return_index=True)
        bounds = [*starts.tolist(), len(visits)]
        for cell, start, stop in zip(cells.tolist(), bounds, bounds[1:], strict=False):
            np.matmul(visitors[start:stop], self._cells[cell, :, :-1].T, out=scores[start:stop])

        places, probed = np.argsort(visits).reshape(-1, probes), probed.reshape(-1, probes)
        slots = np.empty((len(queries), k), np.intp)
        squares = np.empty((len(queries), k), np.float32)
        for start in range(0, len(queries), 8):  # Few enough to stay in the processor's cache.
            block = slice(start, start + 8)
            own = scores.take(places[block], axis=0) + self._squares.take(probed[block], axis=0)
            own = own.reshape(len(own), -1)
            best = np.argpartition(own, k - 1, axis=1)[:, :k]
            values = np.take_along_axis(own, best, axis=1)
            ranks = np.argsort(values, axis=1)
            best = np.take_along_axis(best, ranks, axis=1)
            squares[block] = np.take_along_axis(values, ranks, axis=1)
            slots[block] = np.take_along_axis(probed[block], best // CELL, 1) * CELL + best % CELL
        return slots, squares
