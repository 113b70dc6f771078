"""WAV files whose recorder was killed before it wrote down their length."""

import io
import re
from pathlib import Path

from artviz.base.limits import MAX_TRACK_BYTES, check_size

_TAG = re.compile(rb"\0?(ID3|id3|TAG|APE|LIST)")


def mended_wav(path: Path) -> io.BytesIO | None:
    """The file with its length left open, if it holds more sound than its header states."""
    with path.open("rb") as file:
        opening = file.read(4096)
        at = 12  # From chunk to chunk: "data" may also stand in a comment.
        while at < len(opening) and opening[at : at + 4] != b"data":
            at += 8 + (_size(opening, at) + 1) // 2 * 2
        if not opening.startswith(b"RIFF") or at + 8 > len(opening):
            return None
        end = file.seek(at + 8 + _size(opening, at))
        rest = file.read(1024)
    unlisted = len(rest) == 1024 and _size(opening, 0) + 8 <= end and not _TAG.match(rest)
    if not (unlisted or (rest and not _size(opening, at))):
        return None
    check_size(path, MAX_TRACK_BYTES)
    mended = io.BytesIO(path.read_bytes())
    mended.getbuffer()[at + 4 : at + 8] = b"\xff" * 4  # "To the end of the file."
    return mended


def _size(content: bytes, chunk: int) -> int:
    return int.from_bytes(content[chunk + 4 : chunk + 8], "little")
