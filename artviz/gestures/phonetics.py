"""What keeps a fitted score phonetic: few gestures, each long enough and borne out by the sound."""

from collections.abc import Mapping

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from artviz.base.signals import Array
from artviz.data.audio import FRAME_RATE
from artviz.data.sabr import Sabr
from artviz.gestures.grid import Grid
from artviz.gestures.plain import shape_of
from artviz.gestures.shapes import manner_of
from artviz.gestures.surrogate import SHAPES
from artviz.gestures.voice import DELAY

# Costs are in the units of `fit`'s misfit.
PRICE = 2.5
"""Of one gesture."""
MANNER_REWARD = 0.3
SHAPE_REWARD = 0.3
"""For a frame whose SABR weights all lie on its gesture's manner, and on its very shape."""
VOWEL_SHARE = 1.0
STAGE = "raw"

_LEAST_SHARE = 0.05
_TIME_CONSTANTS = {"vowel": 2.5, "stop": 6.0, "fricative": 5.0, "approximant": 5.0}
"""How long a gesture must last. A closure takes the longest: it has to arrive."""
_TIERS = np.arange(len(SHAPES))[:, None, None]
_NAMES = np.array([[*each, *[""] * (18 - len(each))] for each in SHAPES.values()])


class Phonetics:
    def __init__(self, sabr: Sabr, shapes: Mapping[str, str], frames: int) -> None:
        shares = _shares(sabr, frames)
        made = np.array([shape_of(anchor, shapes) for anchor in sabr.anchors])
        manners = np.array([manner_of(shape) for shape in made])
        self._reward = np.zeros((len(SHAPES), frames, _NAMES.shape[1]), np.float32)
        self.plausible = np.ones(self._reward.shape, bool)
        """Whether a shape's manner is heard near a frame, shape (tiers, frames, codes)."""
        self._shortest = np.zeros(_NAMES.shape)
        for (tier, code), shape in np.ndenumerate(_NAMES):
            if manner := manner_of(shape):
                kin, own = (shares @ mask for mask in (manners == manner, made == shape))
                if tier:  # A consonant's gesture outlasts its sound.
                    kin, own = _widened(kin), _widened(own)
                    self.plausible[tier, :, code] = _widened(kin) > _LEAST_SHARE
                self._reward[tier, :, code] = MANNER_REWARD * kin + SHAPE_REWARD * own * (
                    1 if tier else VOWEL_SHARE
                )
                self._shortest[tier, code] = _TIME_CONSTANTS[manner] * FRAME_RATE / 1000

    def judge(self, grid: Grid, first: int) -> tuple[Array, Array]:
        """The cost and the number of faults of each variant of the frames from `first` on."""
        frames = np.arange(grid.codes.shape[1])[:, None]
        cells = _TIERS, first + frames, grid.codes
        reward, consonants = self._reward[cells], (grid.codes[1:] > 0).sum(axis=0)
        heard = np.where(consonants, reward[1:].sum(axis=0) / consonants.clip(1), reward[0])
        faults = (~self.plausible[cells]).sum(axis=(0, 1)) + (consonants > 2).sum(axis=0)

        # Each boundary, with the gesture that it ends.
        tier, variant, last = np.nonzero(grid.boundaries().transpose(0, 2, 1))
        cell = tier, last, variant
        whole = (np.diff(tier, prepend=-1) == 0) & (np.diff(variant, prepend=-1) == 0)
        lengths = np.where(whole, np.diff(last, prepend=0), np.inf)
        short = lengths.round() < (self._shortest[tier, grid.codes[cell]] * grid.taus[cell]).round(
            3
        )
        gestures = np.bincount(variant, grid.taus[cell] > 0, len(faults))
        return PRICE * gestures - heard.sum(axis=0), faults + np.bincount(
            variant, short, len(faults)
        )


def _shares(sabr: Sabr, frames: int) -> Array:
    """Each anchor's share of the weights when a frame's gesture is heard; zero in pauses."""
    weights = getattr(sabr, STAGE)
    times = (np.arange(frames + 1) / FRAME_RATE + DELAY) * weights.rate
    sums = np.add.reduceat(weights.values, times.astype(int).clip(max=len(weights.values) - 1))
    sums = sliding_window_view(np.pad(sums[:-1], ((1, 1), (0, 0))), 3, axis=0).sum(axis=-1)
    return sums / sums.sum(axis=1, keepdims=True).clip(1e-6)


def _widened(share: Array) -> Array:
    """The greatest within 20 ms."""
    return sliding_window_view(np.pad(share, 2), 5).max(axis=1)
