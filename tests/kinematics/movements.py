"""Movements whose every property is known."""

import numpy as np

from artviz.data.tracks import Tracks

REST = {
    "ul": (-10, 4),
    "ll": (-10, -20),
    "li": (2, -22),
    "tt": (14, -9),
    "tb": (31, -4),
    "td": (47, -5),
    "v": (64, -2),
}
PALATE = np.array([(6, -5), (12, -2), (22, 5), (32, 7), (44, 6), (54, 4)], float)


def tracks_of(rate=200, seconds=2.0, start=0.0, **channels):
    """Each channel is a function of time."""
    times = start + np.arange(round(seconds * rate) + 1) / rate
    values = np.column_stack([path(times) + 0 * times for path in channels.values()])
    return Tracks(values, tuple(channels), rate, start)


def stroke(times, start, duration):
    """From 0 to 1 with a speed of 2 sin²(πt / duration) / duration."""
    phase = np.clip((times - start) / duration, 0, 1)
    return phase - np.sin(2 * np.pi * phase) / (2 * np.pi)


def wandering(sensors=tuple(REST), seed=0, reach=3.0):
    """Every channel swings about its resting place at a rate of its own."""
    rng, times = np.random.default_rng(seed), np.arange(401) / 200
    rest = np.concatenate([REST[sensor] for sensor in sensors])
    swings = np.sin(rng.uniform(10, 30, len(rest)) * times[:, None] + rng.uniform(0, 6, len(rest)))
    channels = tuple(f"{sensor}_{axis}" for sensor in sensors for axis in "xy")
    return Tracks(rest + reach * swings, channels, 200)
