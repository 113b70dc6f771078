"""Each stage against the paper's equation, written out slowly."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.optimize import nnls
from sklearn.decomposition import sparse_encode

from artviz.data.phones import MANNERS
from artviz.sabr.anchors import unit
from artviz.sabr.weights import manner_filtered, manner_weights, sparse_weights, windowed_weights


def speech_like(count, anchors=40, seed=0):
    """Gliding frames, and anchors, that crowd into a few dimensions as MFCCs do."""
    rng = np.random.default_rng(seed)
    scale = 1 / np.arange(1, 25) ** 0.7
    targets = rng.normal(size=(count // 40 + 2, 24))
    glide = [np.interp(np.arange(count) / 40, np.arange(len(targets)), each) for each in targets.T]
    points = np.transpose(glide), rng.normal(size=(anchors, 24))
    return (unit(each * scale).astype(np.float32) for each in points)


@pytest.mark.parametrize("sparsity", [0.025, 0.2, 0.5])
def test_sparse_weights_are_scikit_learns(sparsity):
    frames, anchors = speech_like(1200)
    exact = sparse_encode(
        frames[::12].astype(float),
        anchors.astype(float),
        algorithm="lasso_lars",
        alpha=sparsity,
        positive=True,
    )
    ours = sparse_weights(frames, anchors, sparsity)[::12]
    assert np.abs(ours - exact).max() < 0.005
    assert ((ours > 0) == (exact > 0)).mean() > 0.998


def test_without_sparsity_the_fit_is_that_of_least_squares():
    frames, anchors = speech_like(200)
    errors = np.linalg.norm(frames - sparse_weights(frames, anchors, 0) @ anchors, axis=1)
    assert errors == pytest.approx([nnls(anchors.T, frame)[1] for frame in frames], abs=0.01)


@pytest.mark.parametrize("reach", [0, 12, 50])
def test_windowing_refits_the_two_strongest_anchors(reach):
    frames, anchors = speech_like(1100)  # More than one block.
    frames[300:420] = 0
    raw = sparse_weights(frames, anchors, 0.4)
    expected = np.zeros_like(raw)
    for t, frame in enumerate(frames):
        sums = raw[max(t - reach, 0) : t + reach + 1].sum(axis=0, dtype=float)
        if pair := [each for each in np.argsort(-sums)[:2] if sums[each] > 0]:
            expected[t, pair] = nnls(anchors[pair].T, frame)[0]
    assert windowed_weights(frames, anchors, raw, reach) == pytest.approx(expected, abs=1e-4)


@given(st.integers(0, 999), st.integers(1, 60), st.integers(1, 9))
def test_each_run_of_a_manner_goes_to_its_strongest_anchor(seed, length, count):
    rng = np.random.default_rng(seed)
    weights = (rng.random((length, count)) * (rng.random((length, count)) < 0.3)).astype("f")
    manners = [str(each) for each in rng.choice(MANNERS, count)]
    expected, channels = np.zeros_like(weights), manner_weights(weights, manners)
    for manner, channel in zip(MANNERS, channels.T, strict=True):
        own = weights * [each == manner for each in manners]
        assert channel == pytest.approx(own.sum(axis=1))
        start = 0
        for t in range(length + 1):
            if t == length or channel[t] == 0:
                expected[start:t, own[start:t].sum(axis=0).argmax()] += channel[start:t]
                start = t + 1
    assert manner_filtered(weights, manners, channels) == pytest.approx(expected)


def test_twin_anchors_and_a_lone_one_give_finite_weights():
    frames, anchors = speech_like(80, anchors=1)
    for basis in (anchors, np.vstack([anchors, anchors])):
        weights = windowed_weights(frames, basis, sparse_weights(frames, basis, 0), 3)
        assert weights.sum(axis=1) == pytest.approx(np.maximum(frames @ anchors[0], 0), abs=0.05)
