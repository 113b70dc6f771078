"""Trajectories, in the format that the file's suffix names."""

from pathlib import Path

from artviz.base.files import check_suffix
from artviz.data.audio import Audio
from artviz.data.tracks import Tracks
from artviz.formats.est import write_est
from artviz.formats.mview import write_mview
from artviz.formats.track_table import write_track_table

SUFFIXES = (".csv", ".mat", ".ema", ".est")


def export_tracks(path: Path, tracks: Tracks, audio: Audio | None = None) -> None:
    """Write CSV, MVIEW or an EST track. Only MVIEW's format has a place for the `audio`."""
    check_suffix(path, SUFFIXES)
    match path.suffix.lower():
        case ".csv":
            write_track_table(path, tracks)
        case ".mat":
            write_mview(path, tracks, audio)
        case _:
            write_est(path, tracks)
