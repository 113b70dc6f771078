"""Mel-frequency cepstral coefficients, as the inversion paper uses them."""

from functools import cache

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from artviz.base.progress import Progress, silent, tracked
from artviz.base.signals import Array
from artviz.data.audio import ANALYSIS_RATE, FRAME_STEP, Audio

COEFFICIENTS = 18
BANDS = 40
_TELEPHONE_BANDS = 29
_WINDOW = 400  # 25 ms
_FFT = 512
_BLOCK = 2000  # Frames transformed at once, which bounds the memory.
_FLOOR = 1e-8  # 80 dB below the speech.


def mfcc(audio: Audio, progress: Progress = silent) -> Array:
    """Coefficients 0 to 17, float32, shape (audio.frames, 18).

    Band powers are in dB about the level of the speech, so the recording's gain has no effect.
    """
    power = mel_power(audio, progress)
    power /= _speech_level(power.mean(axis=1))
    decibels = 10 * np.log10(np.maximum(power, _FLOOR, out=power), out=power)
    return decibels @ _cosines()


def mel_power(audio: Audio, progress: Progress = silent) -> Array:
    """Power in 40 mel bands of Hann-windowed 25 ms frames, shape (audio.frames, 40)."""
    speech = audio.speech
    taper = np.hanning(_WINDOW + 1)[:-1].astype(np.float32)
    power = np.empty((audio.frames, BANDS), np.float32)
    for start in tracked(range(0, audio.frames, _BLOCK), "Analysing the sound", progress):
        stop = min(start + _BLOCK, audio.frames)
        first, last = start * FRAME_STEP - _WINDOW // 2, (stop - 1) * FRAME_STEP + _WINDOW // 2
        samples, before = speech[max(first, 0) : last], max(-first, 0)
        samples = np.pad(samples, (before, last - first - before - len(samples)))
        spectra = np.fft.rfft(sliding_window_view(samples, _WINDOW)[::FRAME_STEP] * taper, _FFT)
        power[start:stop] = (spectra.real**2 + spectra.imag**2) @ _filters()
    return power


def low_band(cepstra: Array) -> Array:
    """The 11 mixtures of the coefficients that depend least on the sound above 3.3 kHz."""
    return cepstra @ np.linalg.svd(_cosines()[_TELEPHONE_BANDS:])[2][-11:].T


def _speech_level(power: Array) -> float:
    """The geometric mean of the frames' power, weighted by loudness so that pauses do not count."""
    heard = power[power > 0].astype(float)
    return float(np.exp(np.average(np.log(heard), weights=heard**0.5))) if len(heard) else 1.0


@cache
def _filters() -> Array:
    """Triangles of equal area on Slaney's mel scale, shape (bins, bands)."""
    knee, step = 15, np.log(6.4) / 27  # Linear up to 1 kHz, which is 15 mel; logarithmic above.
    mels = np.linspace(0, knee + np.log(ANALYSIS_RATE / 2000) / step, BANDS + 2)
    edges = 1000 * np.where(mels < knee, mels / knee, np.exp(step * (mels - knee)))
    hertz = np.fft.rfftfreq(_FFT, 1 / ANALYSIS_RATE)
    corners = sliding_window_view(edges, 3)
    triangles = [np.interp(hertz, each, [0, 2 / np.ptp(each), 0]) for each in corners]
    return np.array(triangles, np.float32).T


@cache
def _cosines() -> Array:
    """The orthonormal DCT-II, shape (bands, coefficients)."""
    basis = np.cos(np.pi / BANDS * np.outer(np.arange(BANDS) + 0.5, np.arange(COEFFICIENTS)))
    return (basis / np.linalg.norm(basis, axis=0)).astype(np.float32)
