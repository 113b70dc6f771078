"""Refining a score until its sensors move like given trajectories.

A seeded local search sweeps through the score. At each stop it tries some dozens of changes to
one gesture on the surrogate, and keeps the one with the fewest phonetic faults and then the least
cost: the squared distance to the goal, plus what `phonetics` charges.
"""

from collections.abc import Mapping

import numpy as np

from artviz.base.progress import Progress, silent, tracked
from artviz.base.signals import Array
from artviz.data.audio import FRAME_RATE
from artviz.data.sabr import Sabr
from artviz.data.score import Score
from artviz.data.tracks import TONGUE, Tracks
from artviz.gestures.goal import goal_of
from artviz.gestures.grid import grid_of, score_of, simulate
from artviz.gestures.moves import Strokes, consonant_moves, painted, vowel_moves
from artviz.gestures.phonetics import Phonetics
from artviz.gestures.surrogate import positions, usual_range
from artviz.gestures.vtl import CHANNELS

PASSES = 5
LIP_WEIGHT = 0.4
"""Of lips and jaw beside the tongue."""

_STRIDE = 6  # Frames between stops.
_TRIED = 48
_CONTEXT = 11  # Frames around a change that hold the gestures it may shorten.
_TAIL = 16  # Frames for which a change is still felt.


def fit_score(
    plain: Score, sabr: Sabr, shapes: Mapping[str, str], tracks: Tracks, progress: Progress = silent
) -> Score:
    """`plain` with its oral tiers refined to follow `tracks`, which may have gaps."""
    search = _Search(plain, sabr, shapes, goal_of(tracks, plain))
    random = np.random.default_rng(0)
    stops = np.concatenate(
        [np.arange(random.integers(_STRIDE), search.frames, _STRIDE) for _ in range(PASSES)]
    )
    for frame in tracked(stops.tolist(), "Fitting the score", progress):
        plausible = search.phonetics.plausible[:, frame]
        search.attempt(consonant_moves(search.grid, frame, plausible, random))
        search.attempt(vowel_moves(search.grid, frame, random))
    return score_of(search.grid, plain)


class _Search:
    def __init__(self, plain: Score, sabr: Sabr, shapes: Mapping[str, str], goal: Tracks) -> None:
        self.grid = grid_of(plain)
        self.frames = self.grid.codes.shape[1]
        self.phonetics = Phonetics(sabr, shapes, self.frames)
        self._states = simulate(self.grid, None)
        wanted = goal.at(np.arange(self.frames) / FRAME_RATE)
        weights = np.array([1 if each[:-2] in TONGUE else LIP_WEIGHT for each in CHANNELS])
        self._goal = np.nan_to_num(wanted).astype(np.float32)
        self._weights = (np.isfinite(wanted) * weights / usual_range()[1] ** 2).astype(np.float32)

    def attempt(self, layers: list[Strokes]) -> None:
        """Keep the best of the variants that `layers` paint."""
        if not layers:
            return
        start = max(min(np.min(each.start) for each in layers), 0)
        end = min(max(np.max(each.end) for each in layers) + _TAIL, self.frames)
        first = max(start - _CONTEXT, 0)
        variants = painted(self.grid.part(slice(first, end)), first, layers)
        cost, faults = self.phonetics.judge(variants, first)
        tried = np.flatnonzero(faults <= faults[0])[:_TRIED]
        variants = variants.part(slice(start - first, None), tried)
        states = simulate(variants, self._states[start] if start else None)
        cost = cost[tried] + self._misfit(states, start, end)
        best = np.lexsort((cost, faults[tried]))[0]
        if best:
            for whole, part in zip(self.grid, variants, strict=True):
                whole[:, start:end, 0] = part[..., best]
            after = simulate(self.grid.part(slice(start, end + _TAIL)), states[0, best])
            self._states[start : start + len(after)] = after

    def _misfit(self, states: Array, start: int, end: int) -> Array:
        """For each variant. Every other frame is enough: movements are slow."""
        tract = states[:-1:2, :, 0]
        sensors = positions(tract.reshape(-1, tract.shape[-1])).reshape(*tract.shape[:2], -1)
        errors = sensors - self._goal[start:end:2, None]
        return np.einsum("fvc,fc->v", errors**2, self._weights[start:end:2])
