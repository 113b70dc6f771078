"""`artviz convert`: measured EMA from any format that artviz reads, in another."""

from argparse import ArgumentParser, Namespace
from dataclasses import asdict
from pathlib import Path

from artviz.base.errors import ArtvizError
from artviz.base.progress import Progress
from artviz.data.audio import Audio
from artviz.export.record import record_settings
from artviz.export.tracks import export_tracks
from artviz.formats.audio import read_audio
from artviz.formats.ema import NeedsMapping, map_for, on_app_axes, read_raw
from artviz.formats.mview import is_mview, read_mview
from artviz.formats.sensor_map import FILE_NAME, read_map
from artviz.formats.sensors import is_midsagittal
from artviz.formats.utterance import Files, files_of


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("file", type=Path, metavar="FILE", help="an EMA file, or its audio")
    parser.add_argument(
        "-o", "--output", type=Path, required=True, metavar="OUT", help=".csv, .mat, .ema or .est"
    )
    parser.add_argument(
        "--map",
        type=Path,
        metavar="FILE",
        help=f"names for the sensors and axes (default: {FILE_NAME} beside FILE; "
        "without one, unnamed sensors keep the file's own three axes)",
    )


def run(arguments: Namespace, progress: Progress) -> None:
    if arguments.file.is_dir():
        raise ArtvizError(f"{arguments.file} is a folder. Convert its files one by one.")
    files, output = files_of(arguments.file), arguments.output
    source = files.ema or arguments.file
    if output.exists() and output.samefile(source):
        raise ArtvizError(f"{output.name} is the file being converted. Choose another name.")
    tracks = read_raw(source)
    try:
        mapping = read_map(arguments.map) if arguments.map else map_for(source, tracks)
        tracks = on_app_axes(source, tracks, mapping)
    except NeedsMapping:
        mapping = None
    export_tracks(output, tracks, _sound(files) if is_mview(output) else None)
    facts = {"source": source.name, "sensor_map": mapping and asdict(mapping)}
    record_settings(output, None, origin=tracks.origin, **facts)
    if not is_midsagittal(tracks.channels):
        print(f"{source.name} keeps its own names and axes; --map sets them.")


def _sound(files: Files) -> Audio | None:
    if files.audio is None:
        return None
    return read_mview(files.audio).audio if is_mview(files.audio) else read_audio(files.audio)
