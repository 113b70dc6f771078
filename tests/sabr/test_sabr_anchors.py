import numpy as np
import pytest

from artviz.data.tiers import Interval, Tier
from artviz.sabr.anchors import example_times, fit_anchors, unit, without_voice


def examples(dimensions, noise):
    """Frames of a few phones; each part of a stop has its own centre."""
    rng = np.random.default_rng(0)
    labels = ["sil", "t", "aa", "b", "ai", "ch", "s", "m", "?"] * 30
    intervals = tuple(Interval(n / 10, (n + 1) / 10, label) for n, label in enumerate(labels))
    _, phones, places = example_times(Tier("phones", intervals, "mocha"))
    parts = np.isin(phones, ["t", "b"]) * (places > 0.6) + 1 * (phones == "t") * (places > 0.9)
    names, groups = np.unique(np.char.add(phones, parts.astype(str)), return_inverse=True)
    frames = rng.normal(size=(len(names), dimensions))[groups]
    frames += rng.normal(0, noise, frames.shape)
    return frames.astype(np.float32), phones, places, names[groups]


def test_anchors_follow_the_papers_table_and_are_real_frames_of_their_part():
    frames, phones, places, groups = examples(24, 0.2)
    found = fit_anchors(frames, phones, places)
    products = unit(frames - found.mean) @ found.vectors.T
    assert products.max(axis=0) == pytest.approx(1, abs=1e-5)
    sources = groups[products.argmax(axis=0)]
    assert dict(zip((each.name for each in found.anchors), sources, strict=True)) == {
        "ɑː": "ɑː0",
        "t closure": "t0",
        "t release": "t1",
        "t aspiration": "t2",
        "b closure": "b0",
        "b release": "b1",
        "s": "s0",
        "m": "m0",
    }


def test_wide_features_are_reduced_to_what_tells_phones_apart():
    frames, phones, places, _ = examples(100, 1)
    frames[:, :5] += np.random.default_rng(1).normal(0, 20, (len(frames), 5))  # Loud, and no help.
    found = fit_anchors(frames[::2], phones[::2], places[::2])
    nearest = ((frames[1::2] - found.mean) @ found.projection @ found.vectors.T).argmax(axis=1)
    assert found.vectors.shape[1] <= 24
    assert np.mean(np.array([found.anchors[each].ipa for each in nearest]) == phones[1::2]) > 0.9


def test_a_stop_heard_once_still_has_a_closure():
    found = fit_anchors(np.eye(3, 24, dtype="f"), np.array(["p", "s", "m"]), np.full(3, 0.5))
    assert [each.name for each in found.anchors] == ["p closure", "s", "m"]


def test_a_voice_is_removed_but_a_held_vowel_is_not():
    rng = np.random.default_rng(0)
    offset, varying = rng.normal(size=24), rng.normal(size=(500, 24))
    assert np.abs(without_voice(offset + 2 * varying).mean(axis=0)).max() < 1e-9
    assert without_voice(offset + 0.1 * varying).mean(axis=0) == pytest.approx(offset, abs=0.05)
