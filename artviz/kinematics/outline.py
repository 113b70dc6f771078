"""What stays put in a speaker's mouth: the palate, and where each sensor rests."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from artviz.base.signals import Array
from artviz.data.tracks import Tracks


@dataclass(frozen=True, eq=False)
class Anatomy:
    rest: Mapping[str, Array]
    palate: Array | None
    palate_traced: bool


def anatomy_from(tracks: Tracks, palate: Array | None = None) -> Anatomy:
    rest = {sensor: np.nanmedian(tracks.sensor(sensor), axis=0) for sensor in tracks.sensors}
    return Anatomy(rest, palate, palate is not None)
