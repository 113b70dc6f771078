"""Everything that is fitted for one front end and one set of training data."""

import numpy as np

from artviz.base.memo import Latest
from artviz.base.progress import Progress, silent
from artviz.base.signals import Array, lowpass
from artviz.data.audio import FRAME_RATE
from artviz.data.settings import Features, Settings
from artviz.inversion.mixture import Mixture, fit_mixture
from artviz.inversion.search import Index, Search, arrange
from artviz.inversion.trajectory import mlte
from artviz.speaker.cache import Arrays, cached
from artviz.speaker.cepstral import cepstral_space
from artviz.speaker.space import Space
from artviz.speaker.training import Training

_LEAST_VARIANCE = 0.02  # As a share of the training data's. One neighbour has none of its own.
_CUTOFF_RATIO = 2.5  # Of a channel's root mean square frequency.
_CUTOFF_RANGE_HZ = (3, 15)


class Model:
    def __init__(self, training: Training, space: Space, progress: Progress) -> None:
        self.training, self.space = training, space
        self.search = Search(self._index(progress), training.rows)
        self._variances: dict[int, Array] = {}
        self._mixture: Latest[Mixture] = Latest()
        movement = self._variance_of(training.frames.deltas(0))
        frequency = np.sqrt(self._variance(1) / movement) * FRAME_RATE / (2 * np.pi)
        self.cutoffs = np.clip(_CUTOFF_RATIO * frequency, *_CUTOFF_RANGE_HZ)
        """Of the final low-pass, in Hz: a channel that moves faster keeps more."""

    def targets(self, order: int) -> Array:
        """Positions (order 0) or their deltas, in mm, with a row for each point of the space."""
        if order:
            return self.training.frames.deltas(order)
        return self.training.centred if self.space.centred else self.training.positions

    def mixture(self, progress: Progress = silent) -> Mixture:
        """Over the points, the positions and their first deltas."""

        def fit() -> Arrays:
            rows = self.training.rows
            targets = np.hstack([self.targets(0)[rows], self.targets(1)[rows]])
            mixture = fit_mixture(self.space.points[rows], targets, progress)
            return {name: each.astype(np.float16) for name, each in mixture._asdict().items()}

        def load() -> Mixture:
            name = f"mixture-{self.space.key}-{self.training.key}"
            arrays = cached(self.training.speaker.corpus.fingerprint, name, fit, progress)
            return Mixture(**{name: each.astype(np.float32) for name, each in arrays.items()})

        return self._mixture.get(None, load)

    def smooth(self, means: Array, variances: Array, settings: Settings) -> Array:
        """The trajectory in mm (frames, ..., channels) from estimates frame by frame.

        `means` and `variances` have the shape (orders, frames, ..., channels). This is the MLTE
        if there are deltas among them, and then the final low-pass.
        """
        orders, frames = means.shape[:2]
        trajectory = means[0].reshape(frames, -1)
        if orders > 1:
            floors = _LEAST_VARIANCE * np.array([self._variance(each) for each in range(orders)])
            precisions = 1 / (variances.reshape(orders, -1, floors.shape[1]) + floors[:, None])
            trajectory = mlte(*(each.reshape(orders, frames, -1) for each in (means, precisions)))
        if settings.lowpass:
            cutoffs = np.resize(self.cutoffs, trajectory.shape[1])
            trajectory = lowpass(trajectory, cutoffs, FRAME_RATE)
        return trajectory.reshape(means.shape[1:]) + self.training.mean

    def _index(self, progress: Progress) -> Index:
        speaker, points = self.training.speaker, self.space.points

        def load() -> Index:
            order = cached(
                speaker.corpus.fingerprint,
                f"cells-{self.space.key}",
                lambda: {"order": arrange(points, progress)},
                progress,
            )["order"]
            return Index(points, order)

        # The folds of `mfcc` share one space, and so one index.
        return speaker.remember(("index", points.shape[1]), self.space.key, load)

    def _variance(self, order: int) -> Array:
        if order not in self._variances:
            self._variances[order] = self._variance_of(self.targets(order))
        return self._variances[order]

    def _variance_of(self, centred: Array) -> Array:
        sample = centred.take(np.flatnonzero(self.training.rows)[::7], axis=0)
        return np.square(sample).mean(axis=0) + 1e-8


def model_of(training: Training, features: Features, progress: Progress = silent) -> Model:
    """The model, from memory if it was the last one asked for with these `features`."""

    def fit() -> Model:
        if features == "mfcc":
            return Model(training, cepstral_space(training.speaker, progress), progress)
        from artviz.speaker.neural import neural_space

        return Model(training, neural_space(training, progress), progress)

    return training.speaker.remember(("model", features), (training.key, training.own_voice), fit)
