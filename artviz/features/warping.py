"""Dynamic time warping."""

import numpy as np

from artviz.base.signals import Array


def warping_path(costs: Array) -> Array:
    """The cheapest path from corner to corner of `costs` (n, m), as indices of shape (steps, 2).

    A diagonal step pays twice, so that no path gains by being short.
    """
    totals = np.full((len(costs) + 1, costs.shape[1] + 1), np.inf)
    totals[0, 0] = 0
    for row, cost in enumerate(costs, 1):
        from_above = np.minimum(totals[row - 1, :-1] + 2 * cost, totals[row - 1, 1:] + cost)
        # Steps along the row add up, so the best place to have entered it is a running minimum.
        along = np.cumsum(cost, dtype=float)
        totals[row, 1:] = along + np.minimum.accumulate(from_above - along)
    path = [(len(costs) - 1, costs.shape[1] - 1)]
    while path[-1] != (0, 0):
        i, j = path[-1]
        best = np.argmin([totals[i, j] + costs[i, j], totals[i, j + 1], totals[i + 1, j]])
        path.append(((i - 1, j - 1), (i - 1, j), (i, j - 1))[best])
    return np.array(path[::-1])
