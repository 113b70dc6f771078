"""The synthetic corpora on which speed is measured."""

import tempfile
from pathlib import Path

from tests.mocha import write_corpus

FOLDER = Path(tempfile.gettempdir()) / "artviz-benchmarks"


def mocha_sized(scale: float = 1.0) -> Path:
    """A speaker of `scale` times 140,000 frames, generated once and kept."""
    utterances = round(460 * scale)
    folder = FOLDER / str(utterances) / "fsew0"
    if not (folder / "README").exists():  # It is written last.
        write_corpus(folder, utterances)
    return folder
