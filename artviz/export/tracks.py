"""Trajectories, in the format that the file's suffix names."""

from pathlib import Path

from artviz.base.errors import ArtvizError
from artviz.data.audio import Audio
from artviz.data.tracks import Tracks
from artviz.formats.est import write_est
from artviz.formats.mview import write_mview
from artviz.formats.track_table import write_track_table


def export_tracks(path: Path, tracks: Tracks, audio: Audio | None = None) -> None:
    """Write CSV, MVIEW or an EST track. Only MVIEW's format has a place for the `audio`."""
    match path.suffix.lower():
        case ".csv":
            write_track_table(path, tracks)
        case ".mat":
            write_mview(path, tracks, audio)
        case ".ema" | ".est":
            write_est(path, tracks)
        case _:
            raise ArtvizError(f"Cannot write {path.name}. End it in .csv, .mat, .ema or .est.")
