import numpy as np
import pytest

from artviz.data.tracks import Tracks
from artviz.sabr.keyframes import ema_keyframes, strongest, weight_keyframes, weight_transitions

TIMES = np.arange(2000) / 1000


def bump(centre, width=0.1):
    return np.maximum(1 - ((TIMES - centre) / width) ** 2, 0)


def weights(*channels):
    return Tracks(np.column_stack(channels).astype("f"), tuple("abc"[: len(channels)]), 1000)


def test_keyframes_are_the_union_of_the_peaks():
    plateau = np.minimum(bump(1.5), 0.5)
    tracks = weights(bump(0.3) + bump(0.9), bump(0.35) + bump(0.9) + plateau, 0 * TIMES)
    assert weight_keyframes(tracks) == pytest.approx([0.3, 0.35, 0.9, 1.5], abs=0.001)


def test_smoothing_hides_a_ripple_of_15_ms():
    rippled = bump(1, 0.3) + 0.05 * (1 + np.sin(2 * np.pi * TIMES / 0.015)) * (bump(1, 0.3) > 0)
    found = weight_keyframes(weights(rippled))
    assert found[np.abs(found - 1) < 0.25] == pytest.approx([1], abs=0.002)


@pytest.mark.parametrize("rate", [100, 500])
def test_ema_keyframes_are_speed_peaks_whatever_the_rate_noise_or_gaps(rate):
    times = 0.5 + np.arange(2 * rate + 1) / rate
    swing = 5 * np.cos(2 * np.pi * 2 * times) + 0.2 * np.sin(2 * np.pi * 30 * times)
    values = np.column_stack([swing, -swing, np.full((len(times), 2), np.nan)])
    values[(times > 1.3) & (times < 1.45)] = np.nan
    found = ema_keyframes(Tracks(values, ("tt_x", "tt_y", "ll_x", "ll_y"), rate, start=0.5))
    expected = [0.625, 0.875, 1.125, 1.625, 1.875, 2.125, 2.375]
    assert found == pytest.approx(expected, abs=0.006)


def test_transitions_lie_where_weights_cross_and_unlike_anchors_count_for_more():
    first, second = (1 / (1 + np.exp((at - TIMES) / 0.015)) for at in (0.6, 1.4))
    anchors = np.array([[1, 0], [0.96, 0.28], [-0.28, 0.96]], "f")
    times, strengths = weight_transitions(weights(1 - first, first - second, second), anchors)
    assert np.unique(times[strengths > 1].round(1)) == pytest.approx([0.6, 1.4])
    assert times[0] == pytest.approx(1.4, abs=0.004)


def test_more_sensors_ask_for_more_transitions():
    times, strengths = np.arange(20.0)[::-1], np.arange(20.0)[::-1]
    assert strongest(times, strengths, 5, clear=10).tolist() == list(range(10, 20))
    assert strongest(times, strengths, 7, clear=10).tolist() == list(range(6, 20))
