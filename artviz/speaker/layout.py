"""Which files make up a speaker, in the folders that people really have."""

import os
import re
from dataclasses import dataclass
from pathlib import Path

from artviz.base.errors import ArtvizError
from artviz.formats.palate import is_palate
from artviz.formats.utterance import Files, find_files

MOCHA_NAME = re.compile(r"([fm][a-z]{3}\d)_\d{3}", re.IGNORECASE)
_SPEAKER = re.compile(r"([^\W\d_]+\d*)(?=_\d+$)|[FM]\d\d(?=_B\d\d_)")  # MOCHA's way, or Haskins'.
_TOGETHER = "all-as-one"
_BY_KIND = {"audio", "wav", "ema", "pos", "lab", "labels", "textgrid", "textgrids"}
_MAX_DEPTH = 3


class SeveralSpeakers(ArtvizError):
    def __init__(self, folder: Path, choices: dict[str, Path]) -> None:
        first = next(iter(choices.values()))
        super().__init__(
            f"{folder.name} holds several speakers; name one ({', '.join(choices)}), as in {first}."
        )
        self.choices = choices


@dataclass(frozen=True)
class Layout:
    name: str
    location: Path
    """The folder; or, for one of several speakers in it, the folder followed by that name."""
    folder: Path
    utterances: list[Files]
    """In recording order."""
    palates: list[Path]
    extras: dict[str, Path]
    """Every file of the folder, by its name in lower case."""


def layout_of(location: Path) -> Layout:
    """The one speaker at `location`, or in the only folder below it that has any."""
    if not location.is_dir():
        return _chosen(location)
    folders = _speaker_folders(location, _MAX_DEPTH)
    if not folders:
        raise ArtvizError(f"{location} holds no audio or EMA files that artviz reads.")
    if len(folders) > 1:
        named = {folder.relative_to(location).as_posix(): folder for folder in folders}
        raise SeveralSpeakers(location, named)
    ((folder, paths),) = folders.items()
    utterances = _utterances(paths)
    speakers = _speakers(utterances)
    if len(speakers) > 1:
        raise SeveralSpeakers(folder, {name: folder / name for name in (*speakers, _TOGETHER)})
    mocha = all(MOCHA_NAME.fullmatch(each.name) for each in utterances)
    return _layout(_speaker(utterances[0].name) if mocha else folder.name, folder, folder, paths)


def listing(folder: Path) -> tuple[list[Path], list[Path]]:
    """The files and the subfolders, without the hidden ones and what macOS leaves behind."""
    with os.scandir(folder) as scan:
        shown = [each for each in scan if not each.name.startswith((".", "__MACOSX"))]
    shown.sort(key=lambda each: each.name)
    files = [folder / each.name for each in shown if each.is_file()]
    return files, [folder / each.name for each in shown if each.is_dir()]


def _chosen(location: Path) -> Layout:
    folder, name = location.parent, location.name
    paths = _paths(folder)[0] if folder.is_dir() else []
    speakers = _speakers(_utterances(paths))
    if speakers and name == _TOGETHER:
        return _layout(folder.name, location, folder, paths)
    if name not in speakers:
        raise ArtvizError(f"{location} does not exist.")
    others = tuple(f"{other}_" for other in speakers if other != name)
    return _layout(name, location, folder, [p for p in paths if not _of(p, others)])


def _of(path: Path, prefixes: tuple[str, ...]) -> bool:
    return path.name.lower().startswith(prefixes)


def _layout(name: str, location: Path, folder: Path, paths: list[Path]) -> Layout:
    palates = [path for path in paths if is_palate(path)]
    extras = {path.name.lower(): path for path in paths}
    return Layout(name, location, folder, _utterances(paths), palates, extras)


def _paths(folder: Path) -> tuple[list[Path], list[Path]]:
    """As `listing`, with folders such as `wav` and `pos` taken as part of this one."""
    files, folders = listing(folder)
    for kind in (each for each in folders if each.name.lower() in _BY_KIND):
        files += listing(kind)[0]
    return files, [each for each in folders if each.name.lower() not in _BY_KIND]


def _speaker_folders(folder: Path, depth: int) -> dict[Path, list[Path]]:
    paths, folders = _paths(folder)
    utterances = _utterances(paths)
    if any(each.audio for each in utterances):
        return {folder: paths}
    found: dict[Path, list[Path]] = {}
    for each in folders if depth else ():
        if os.access(each, os.R_OK):
            found |= _speaker_folders(each, depth - 1)
    return found or ({folder: paths} if utterances else {})


def _utterances(paths: list[Path]) -> list[Files]:
    found = find_files([path for path in paths if not is_palate(path)])
    return sorted((each for each in found if each.audio or each.ema), key=_natural_order)


def _natural_order(files: Files) -> list[str]:
    """take_2 comes before take_10."""
    return [re.sub(r"\d+", lambda digits: digits[0].zfill(12), files.name.casefold()), files.name]


def _speakers(utterances: list[Files]) -> list[str]:
    """Those whom the names tell apart. A folder without EMA is one person's own recordings."""
    names = {_speaker(each.name) for each in utterances if each.audio and each.ema}
    return sorted(names - {""})


def _speaker(name: str) -> str:
    match = _SPEAKER.match(name)
    return match[0].lower() if match else ""
