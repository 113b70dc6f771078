"""The classroom folders opened so far, which supply what would be fitted or downloaded."""

from pathlib import Path

MARK = "CLASSROOM.txt"
FITTED, ENCODER = "fitted", "encoder"

_opened: list[Path] = []


def notice(corpus: Path) -> None:
    """Draw on the classroom folder that holds this corpus's folder, if one does."""
    for folder in (corpus, corpus.parent):
        if (folder / MARK).is_file() and folder not in _opened:
            _opened.append(folder)


def supplies(part: str) -> list[Path]:
    """The FITTED or the ENCODER folder of each. Its drive may have been unplugged since."""
    return [folder / part for folder in _opened]
