"""MFCCs of a smooth, pitch-adaptive spectral envelope, which stands in for STRAIGHT's.

A Hann window three pitch periods long sees the same power wherever it falls in the glottal cycle,
and smoothing the spectrum over one f0 removes the harmonics (Morise's CheapTrick does both).
"""

from functools import cache

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from artviz.base.progress import Progress, silent, tracked
from artviz.base.signals import Array
from artviz.data.audio import ANALYSIS_RATE, FRAME_RATE

COEFFICIENTS = 24

_BANDS = 40
_FFT = 1024
_BLOCK = 4000
_RANGE = 1e-6
"""Bands are floored 60 dB below the frame's strongest, as in a telephone recording's empty top."""

_LOWEST_HZ, _HIGHEST_HZ, _UNVOICED_HZ = 60, 600, 100
_PITCH_WINDOW = 640
_VOICED = 0.5
"""The least normalised autocorrelation of a voiced frame."""


def envelope_mfcc(samples: Array, times: Array, progress: Progress = silent) -> Array:
    """c1 to c24 at `times` in seconds of samples at ANALYSIS_RATE, shape (times, COEFFICIENTS)."""
    mfcc = np.empty((len(times), COEFFICIENTS), np.float32)
    for start in tracked(range(0, len(times), _BLOCK), "Measuring spectra", progress):
        mfcc[start : start + _BLOCK] = _block(samples, times[start : start + _BLOCK])
    return mfcc


def pitch_hz(samples: Array, times: Array) -> Array:
    """f0 by autocorrelation, NaN where unvoiced. Rough, but it needs nothing but NumPy."""
    window = np.hanning(_PITCH_WINDOW).astype(np.float32)
    frames = _frames(samples, times, _PITCH_WINDOW)
    lags = np.arange(ANALYSIS_RATE // _HIGHEST_HZ, ANALYSIS_RATE // _LOWEST_HZ)
    own = _autocorrelation((frames - frames.mean(axis=1, keepdims=True)) * window)
    strength = own[:, lags] / _autocorrelation(window)[lags]
    peaks = (own[:, lags] > own[:, lags - 1]) & (own[:, lags] >= own[:, lags + 1])
    # Multiples of the period correlate as well as the period does: favour the shortest.
    score = np.where(peaks, strength - 0.06 * np.log2(lags / lags[0]), -1)
    return np.where(score.max(axis=1) > _VOICED, ANALYSIS_RATE / lags[score.argmax(axis=1)], np.nan)


def _block(samples: Array, times: Array) -> Array:
    frames, index = np.unique(np.round(times * FRAME_RATE), return_inverse=True)
    f0 = np.nan_to_num(pitch_hz(samples, frames / FRAME_RATE), nan=_UNVOICED_HZ)
    # To the semitone, so that many frames share one window and one filter bank.
    semitones = np.round(12 * np.log2(f0)).astype(int)[index]
    bands = np.empty((len(times), _BANDS), np.float32)
    for semitone in set(semitones.tolist()):
        rows = semitones == semitone
        window, size, filters = _analyser(semitone)
        windowed = _frames(samples, times[rows], len(window)) * window
        windowed -= windowed.sum(axis=1, keepdims=True) * window  # No offset.
        bands[rows] = _power(windowed, size) @ filters
    floor = _RANGE * bands.max(axis=1, keepdims=True) + 1e-30
    cosines = np.cos(
        np.pi * np.outer(np.arange(_BANDS) + 0.5, np.arange(COEFFICIENTS) + 1) / _BANDS
    )
    return np.log(bands + floor) @ (cosines * np.sqrt(2 / _BANDS)).astype(np.float32)


@cache
def _analyser(semitone: int) -> tuple[Array, int, Array]:
    """For one f0: the window, the FFT size, and (bins, bands) mel filters that smooth over f0."""
    f0 = 2 ** (semitone / 12)
    window = np.hanning(2 * round(1.5 * ANALYSIS_RATE / f0) + 1)
    size = 2 ** len(window).bit_length()
    hz = np.fft.rfftfreq(size, 1 / ANALYSIS_RATE)
    edges = 700 * np.expm1(np.linspace(0, np.log1p(ANALYSIS_RATE / 2 / 700), _BANDS + 2))
    # Each triangle is averaged over shifts of up to half an f0. Nothing lies below f0 / 2, so
    # the lowest bands are held at the first harmonic's level.
    filters = np.zeros((len(hz), _BANDS))
    shifts = f0 * np.linspace(-0.45, 0.45, 10)
    for band in range(_BANDS):
        corners = edges[band : band + 3] + max(0, f0 - edges[band + 1])
        filters[:, band] = np.interp(hz[:, None] + shifts, corners, (0, 1, 0)).sum(axis=1)
    filters /= filters.sum(axis=0)
    return (window / window.sum()).astype(np.float32), size, filters.astype(np.float32)


def _frames(samples: Array, times: Array, length: int) -> Array:
    """`length` samples around each time, shape (times, length); zeros beyond the ends."""
    starts = np.round(times * ANALYSIS_RATE).astype(int) - length // 2
    first, last = starts.min(), starts.max() + length
    if first < 0 or last > len(samples):
        inside = samples[max(first, 0) : max(last, 0)]
        samples = np.zeros(last - first, np.float32)
        samples[max(-first, 0) :][: len(inside)] = inside
        starts -= first
    return sliding_window_view(samples, length)[starts]


def _power(frames: Array, size: int) -> Array:
    spectrum = np.fft.rfft(frames, size)
    return spectrum.real**2 + spectrum.imag**2


def _autocorrelation(frames: Array) -> Array:
    """Along the last axis, 1 at lag 0."""
    sums = np.fft.irfft(_power(frames, _FFT), _FFT)
    return sums / (sums[..., :1] + 1e-30)
