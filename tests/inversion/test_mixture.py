import numpy as np
from scipy.stats import multivariate_normal
from sklearn.mixture import GaussianMixture

from artviz.inversion import mixture
from artviz.inversion.mixture import fit_mixture


def sample(seed, count):
    rng = np.random.default_rng(seed)
    points = rng.normal(size=(count, 3))
    targets = np.column_stack([np.sin(2 * points[:, 0]), 10 * np.abs(points[:, 1])])
    return points, targets + rng.normal(0, [0.1, 1], targets.shape)


def textbook_regression(fitted, points):
    shares, estimates = [], []
    for weight, mean, cov in zip(fitted.weights_, fitted.means_, fitted.covariances_, strict=True):
        shares.append(weight * multivariate_normal(mean[:3], cov[:3, :3]).pdf(points))
        estimates.append(mean[3:] + (points - mean[:3]) @ np.linalg.solve(cov[:3, :3], cov[:3, 3:]))
    return np.einsum("mn,mnt->nt", shares / np.sum(shares, axis=0), estimates)


def test_it_regresses_as_well_as_scikit_learns_and_knows_its_error(monkeypatch):
    monkeypatch.setattr(mixture, "COMPONENTS", 16)
    monkeypatch.setattr(mixture, "_PRIOR_FRAMES", 1)  # The reference has none.
    (points, targets), (queries, truth) = sample(0, 12_000), sample(1, 2000)
    means, variances = fit_mixture(points, targets).regress(queries)
    reference = GaussianMixture(16, random_state=0).fit(np.hstack([points, targets])[:4000])
    errors = np.square(means - truth).mean(axis=0)
    expected = np.square(textbook_regression(reference, queries) - truth).mean(axis=0)
    assert (np.sqrt(errors) < 1.15 * np.sqrt(expected)).all()
    np.testing.assert_allclose(variances.mean(axis=0), errors, rtol=0.6)


def test_a_handful_of_frames_and_a_still_channel_are_enough():
    points, targets = sample(0, 4)
    targets[:, 1] = 7
    means, variances = fit_mixture(points, targets).regress(points * 100)
    assert np.isfinite(variances).all()
    np.testing.assert_allclose(means[:, 1], 7, atol=1e-3)
