"""The landmarks of one articulatory gesture, as MVIEW defines them."""

from dataclasses import dataclass

from artviz.data.tracks import Origin

LANDMARKS = ("GONS", "PVEL", "NONS", "MAXC", "NOFFS", "PVEL2", "GOFFS")


@dataclass(frozen=True)
class Mark:
    signal: str
    """A sensor (`tt`), whose speed is tangential, or one channel (`tt_y`, `lip_aperture`)."""
    origin: Origin
    times: tuple[float, ...]
    """Seconds, one for each of LANDMARKS."""
    name: str = ""
