import numpy as np
import pytest
from scipy.fft import dct

from artviz.features.envelope import envelope_mfcc, pitch_hz

RATE = 16_000
TIMES = np.arange(200, 300) / 1000
A, E = (700, 1200, 2600), (400, 2100, 2800)


def gain(hz, formants):
    return 0.03 + sum(1 / np.sqrt(1 + ((hz - each) / 150) ** 2) for each in formants)


def vowel(f0, formants):
    harmonics = np.arange(f0, RATE / 2, f0)[:, None]
    waves = np.cos(2 * np.pi * harmonics * np.arange(RATE // 2) / RATE)
    return (0.01 * gain(harmonics, formants) * waves).sum(axis=0).astype(np.float32)


def true_mfcc(formants):
    """Of the filter itself, in 40 bands that are evenly spaced in mel."""
    hz = np.arange(RATE // 2)
    edges = 700 * (10 ** (np.linspace(0, 2840, 42) / 2595) - 1)
    triangles = (np.interp(hz, edges[band : band + 3], (0, 1, 0)) for band in range(40))
    bands = [np.average(gain(hz, formants) ** 2, weights=each) for each in triangles]
    return dct(np.log(bands), norm="ortho")[1:25]


@pytest.mark.parametrize("f0", [70, 110, 190, 300])
def test_the_envelope_is_the_filters_at_any_pitch_and_anywhere_in_the_cycle(f0):
    contrast = np.linalg.norm(true_mfcc(A) - true_mfcc(E))
    for formants in (A, E):
        mfcc = envelope_mfcc(vowel(f0, formants), TIMES)
        assert np.linalg.norm(mfcc - true_mfcc(formants), axis=1).max() < contrast / 3
        assert np.linalg.norm(mfcc - mfcc.mean(axis=0), axis=1).max() < 0.08 * contrast
    assert pitch_hz(vowel(f0, A), TIMES) == pytest.approx(f0, rel=0.02)


def test_level_and_offset_change_nothing():
    samples = vowel(120, A)
    assert envelope_mfcc(0.01 * samples + 0.02, TIMES) == pytest.approx(
        envelope_mfcc(samples, TIMES), abs=0.01
    )


def test_noise_has_no_pitch():
    assert np.isnan(pitch_hz(np.random.default_rng(0).normal(size=RATE).astype("f"), TIMES)).all()


def test_a_frame_is_the_same_alone_as_among_others_also_beyond_the_ends():
    samples, times = vowel(120, A), np.array([-1, 0, 0.004, 0.25, 0.499, 0.6])
    alone = np.vstack([envelope_mfcc(samples, time[None]) for time in times])
    assert np.isfinite(alone).all()
    assert envelope_mfcc(samples, times) == pytest.approx(alone, abs=1e-3)
