import numpy as np
import parselmouth
import pytest
from scipy.signal import lfilter

from artviz.data.audio import Audio
from artviz.features import acoustics
from artviz.features.acoustics import formants, pitch
from artviz.features.spectrogram import spectrogram

RESONANCES = (600, 1500, 2500, 3500, 4500)


def vowel(seconds, rate=16_000, f0=(110, 150)):
    """Pulses of gliding pitch through RESONANCES."""
    cycles = np.cumsum(np.linspace(*f0, round(seconds * rate))) / rate
    samples = lfilter([1], [1, -0.97], np.diff(np.floor(cycles), prepend=0))
    for hz in RESONANCES:
        pole = np.exp((-np.pi * 80 + 2j * np.pi * hz) / rate)
        samples = lfilter([1], np.poly([pole, pole.conjugate()]).real, samples)
    samples -= samples.mean()
    return Audio((0.5 * samples / np.abs(samples).max()).astype(np.float32), rate)


def tone(hz, rate, seconds=1.0):
    return Audio(np.sin(2 * np.pi * hz * np.arange(seconds * rate) / rate).astype("f4"), rate)


def test_pitch_and_formants_are_praats():
    audio = vowel(1)
    sound = parselmouth.Sound(audio.samples.astype(float), audio.rate)
    f0, resonances = sound.to_pitch(0.01), sound.to_formant_burg(0.01)
    times = np.arange(10, 90) / 100
    expected = [[resonances.get_value_at_time(n, time) for n in (1, 2, 3)] for time in times]
    assert pitch(audio).at(times)[:, 0] == pytest.approx([*map(f0.get_value_at_time, times)])
    assert formants(audio).at(times) == pytest.approx(np.array(expected))
    assert np.median(expected, axis=0) == pytest.approx(RESONANCES[:3], rel=0.06)


def test_pieces_leave_no_seam_and_a_faint_piece_is_still_silence(monkeypatch):
    monkeypatch.setattr(acoustics, "_PIECE", 70)
    samples = vowel(5).samples
    samples[3 * 16_000 :] *= 0.002
    found = pitch(Audio(samples, 16_000))
    assert found["f0"][10:290] == pytest.approx(110 + 8 * found.times[10:290], abs=1.5)
    assert np.isnan(found["f0"][310:]).all()


@pytest.mark.parametrize("audio", [vowel(0.01), Audio(np.zeros(8000, "f4"), 8000)])
def test_too_short_or_silent_audio_gives_gaps(audio):
    for tracks in (pitch(audio), formants(audio)):
        assert len(tracks.values) == audio.frames
        assert np.isnan(tracks.values).all()


@pytest.mark.parametrize("rate", [8000, 11_025, 16_000, 44_100])
@pytest.mark.parametrize("window_ms", [5, 30])
def test_a_tone_lies_at_its_frequency_and_level(rate, window_ms):
    levels = spectrogram(tone(2000, rate), 0.2, 0.8, 30, window_ms, 6000)
    hz = np.linspace(0, 6000, levels.shape[1])
    assert hz[levels.argmax(axis=1)] == pytest.approx(2000, abs=15)
    assert levels.max(axis=1) == pytest.approx(6.02, abs=0.1)  # An octave above 1 kHz.


def test_the_spectrogram_looks_like_praats():
    audio = vowel(0.5)
    theirs = parselmouth.Sound(audio.samples.astype(float), audio.rate).to_spectrogram(0.005, 5000)
    ours = spectrogram(audio, theirs.x1 - theirs.dx / 2, theirs.xs()[-1] + theirs.dx / 2, theirs.nx)
    hz = np.arange(300, 4700, 50)
    # Praat's bins hold the power at their lower edge.
    edges = theirs.ys() - theirs.ys()[0]
    expected = [np.interp(hz, edges, 10 * np.log10(frame)) for frame in theirs.values.T]
    difference = ours[:, hz // 50] - expected - 20 * np.log10(hz / 1000)
    assert np.median(np.abs(difference - np.median(difference))) < 0.5


def test_a_click_lies_in_its_column_and_beyond_the_ends_is_silence():
    samples = np.zeros(16_000, np.float32)
    samples[4080] = 1
    levels = spectrogram(Audio(samples, 16_000), -1, 2, 300)
    assert np.flatnonzero(levels.max(axis=1) > -139).tolist() == [125]
