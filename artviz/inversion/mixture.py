"""The paper's baseline: regression with a joint mixture of Gaussians."""

from collections.abc import Callable
from functools import partial
from typing import NamedTuple

import numpy as np

from artviz.base.progress import Progress, silent
from artviz.base.signals import Array

COMPONENTS = 64
_SAMPLE = 50_000  # Frames. Those next to each other say much the same.
_ROUNDS = 6  # More do not lower the error on held-out speech.
_PRIOR_FRAMES = 20  # Each covariance is shrunk by this much evidence for a diagonal one.
_NEGLIGIBLE = 0.01  # A frame's share in a component.
_BLOCK = 512


class Mixture(NamedTuple):
    """A mixture over points y and targets x, in the form that gives x from y.

    In component m, z = (y - centres[m]) whiteners[m] is standard normal, and x has the mean
    means[m] + z slopes[m] and the variances variances[m].
    """

    log_weights: Array
    centres: Array
    whiteners: Array
    means: Array
    slopes: Array
    variances: Array

    def regress(self, points: Array) -> tuple[Array, Array]:
        """The MMSE estimate of the targets and their variance, each (frames, targets)."""
        whitened = (points - self.centres[:, None]) @ self.whiteners
        shares = _shares(self.log_weights, self.whiteners, np.square(whitened).sum(axis=2).T)
        estimates = self.means[:, None] + whitened @ self.slopes
        mean = np.einsum("nm,mnt->nt", shares, estimates)
        between = np.einsum("nm,mnt->nt", shares, np.square(estimates - mean))
        return mean, shares @ self.variances + between


def fit_mixture(points: Array, targets: Array, progress: Progress = silent) -> Mixture:
    """By expectation maximisation from k-means, with full covariances.

    Unlike scikit-learn's, it can be watched and cancelled, and skips negligible shares.
    """
    step, size = -(-len(points) // _SAMPLE), points.shape[1]
    scale = targets[::step].std(axis=0).clip(1e-4)
    joint = np.hstack([points[::step], targets[::step] / scale]).astype(np.float32)
    shares = _clustered(joint, int(np.clip(len(joint) // joint.shape[1], 1, COMPONENTS)))
    for done in range(_ROUNDS):
        report = partial(progress, "Fitting the mixture", done / _ROUNDS)
        shares = _expect(joint, *_maximise(joint, shares), report)
    log_weights, centres, roots = _maximise(joint, shares)
    # The blocks of a joint Cholesky factor are the regression of its last part on its first.
    return Mixture(
        log_weights,
        centres[:, :size],
        np.triu(np.linalg.inv(roots[:, :size, :size]).swapaxes(1, 2)),
        centres[:, size:] * scale,
        roots[:, size:, :size].swapaxes(1, 2) * scale,
        np.square(roots[:, size:, size:]).sum(axis=2) * scale**2,
    )


def _clustered(joint: Array, count: int) -> Array:
    """Membership of k-means clusters as shares of 0 or 1, shape (frames, clusters)."""
    centres = joint[np.random.default_rng(0).choice(len(joint), count, replace=False)]
    for _ in range(10):
        nearest = np.argmin(np.square(centres).sum(axis=1) - 2 * (joint @ centres.T), axis=1)
        shares = np.eye(count, dtype=np.float32)[nearest]
        centres = shares.T @ joint / shares.sum(axis=0).clip(1)[:, None]
    return shares


def _maximise(joint: Array, shares: Array) -> tuple[Array, Array, Array]:
    """Log weights, centres and Cholesky factors of the components that still have frames."""
    prior = np.diag(0.3 * joint.var(axis=0) + 1e-4) * _PRIOR_FRAMES
    fitted = []
    for share in np.ascontiguousarray(shares.T):
        members = np.flatnonzero(share > _NEGLIGIBLE)
        if len(members):
            weights, rows = share[members], joint[members].astype(float)
            centre = np.average(rows, axis=0, weights=weights)
            rows = (rows - centre) * np.sqrt(weights)[:, None]
            covariance = (rows.T @ rows + prior) / (weights.sum() + _PRIOR_FRAMES)
            fitted.append((np.log(weights.sum()), centre, np.linalg.cholesky(covariance)))
    log_weights, centres, roots = (np.array(each, np.float32) for each in zip(*fitted, strict=True))
    return log_weights, centres, roots


def _expect(
    joint: Array, log_weights: Array, centres: Array, roots: Array, report: Callable[[], None]
) -> Array:
    """Each frame's shares in the components, shape (frames, components)."""
    whiteners = np.linalg.inv(roots).swapaxes(1, 2)
    # With the centres as a last row, all components whiten a block of frames in one product.
    affine = np.hstack(list(np.concatenate([whiteners, -centres[:, None] @ whiteners], axis=1)))
    extended = np.pad(joint, ((0, 0), (0, 1)), constant_values=1)
    squares = np.empty((len(joint), len(centres)), np.float32)
    for start in range(0, len(joint), _BLOCK):
        report()
        whitened = (extended[start : start + _BLOCK] @ affine).reshape(-1, *centres.shape)
        squares[start : start + _BLOCK] = np.einsum("nmd,nmd->nm", whitened, whitened)
    return _shares(log_weights, whiteners, squares)


def _shares(log_weights: Array, whiteners: Array, squares: Array) -> Array:
    """The posterior of each component from squared Mahalanobis distances (frames, components)."""
    logs = log_weights + np.log(np.einsum("mii->mi", whiteners)).sum(axis=1) - squares / 2
    shares = np.exp((logs - logs.max(axis=1, keepdims=True)).clip(-50))
    return shares / shares.sum(axis=1, keepdims=True)
