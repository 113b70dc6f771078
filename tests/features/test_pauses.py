import numpy as np
import pytest

from artviz.data.audio import Audio
from artviz.features.pauses import find_speech, within
from artviz.formats.audio import read_audio

RATE = 16_000


def buzzing(*spans, seconds=3, noise=1e-4):
    times = np.arange(round(seconds * RATE)) / RATE
    buzz = 0.2 * ((times * 120) % 1 - 0.5) * within(np.array(spans), times)
    hiss = np.random.default_rng(0).normal(0, noise, len(times))
    return (buzz + hiss).astype(np.float32)


@pytest.mark.parametrize(("gain", "noise"), [(1, 0), (1, 1e-4), (0.003, 1e-4), (1, 0.006)])
def test_pauses_are_found_at_any_level_but_closures_and_clicks_are_not(gain, noise):
    samples = buzzing((0.5, 0.9), (1.0, 1.4), (2.0, 2.3), (2.7, 2.71), noise=noise)
    found = find_speech(Audio(gain * samples, RATE))
    assert found == pytest.approx(np.array([[0.5, 1.4], [2.0, 2.3]]), abs=0.021)


def test_a_held_vowel_is_speech_from_end_to_end():
    assert find_speech(Audio(buzzing((0, 3)), RATE)).tolist() == [[0, 3]]


@pytest.mark.parametrize(("seconds", "noise"), [(3, 0), (3, 0.01), (0.01, 0.1), (0, 0)])
def test_silence_room_noise_and_an_instant_hold_no_speech(seconds, noise):
    found = find_speech(Audio(buzzing(seconds=seconds, noise=noise), RATE))
    assert found.shape == (0, 2)


# White noise drowns the final /s/, which begins at 1.42 s.
@pytest.mark.parametrize(("snr_db", "end"), [(60, 1.67), (20, 1.42)])
def test_real_speech_is_found_where_its_labels_say(shared, snr_db, end):
    samples = read_audio(shared / "mocha" / "fsew0_001.wav").samples
    noise = np.random.default_rng(0).normal(0, samples.std() / 10 ** (snr_db / 20), len(samples))
    found = find_speech(Audio((samples + noise).astype(np.float32), RATE))
    assert found == pytest.approx(np.array([[0.35, end]]), abs=0.07)
