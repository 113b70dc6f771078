"""Carrying a speaker's movements over into VocalTractLab's mouth."""

from dataclasses import replace

import numpy as np

from artviz.base.errors import ArtvizError
from artviz.data.score import Score
from artviz.data.tracks import Tracks
from artviz.gestures.surrogate import preview, usual_range
from artviz.gestures.vtl import CHANNELS

GREATEST_GAIN = 3.0
"""Keeps the tremor of a held vowel from being magnified into speech."""
PLAIN = 0.5
GAIN = 1.0


def goal_of(tracks: Tracks, plain: Score) -> Tracks:
    """`tracks` as CHANNELS, moved and scaled to where VocalTractLab's sensors can follow."""
    values = np.ma.masked_invalid(tracks.select(CHANNELS).values)
    if values.mask.all():
        raise ArtvizError("Fitting a score needs sensors named ul, ll, li, tt, tb or td.")
    usual, spread = usual_range()
    gain = GAIN * spread / np.maximum(values.std(axis=0), spread / GREATEST_GAIN)
    centre = PLAIN * preview(plain).values.mean(axis=0) + (1 - PLAIN) * usual
    goal = centre + gain * (values - values.mean(axis=0))
    return replace(tracks, values=goal.filled(np.nan), channels=CHANNELS)
