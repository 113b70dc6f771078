"""Fitted arrays on disk: computed once, written whole, and computed again if damaged."""

import logging
import zipfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from tokenize import TokenError

import numpy as np

from artviz.base.errors import EXPECTED
from artviz.base.files import atomic
from artviz.base.folders import RESOURCES, cache_folder
from artviz.base.progress import Progress, silent
from artviz.base.signals import Array

Arrays = dict[str, Array]

SHIPPED = RESOURCES / "fitted"
VERSION = 1
"""Raise it when the meaning of any cached array changes, and run tools/fit_demo.py."""

# Between them, zipfile and NumPy raise each of these for some damaged byte.
_DAMAGE = (
    *(OSError, EOFError, ValueError, RuntimeError, SyntaxError, TokenError, MemoryError),
    *(zipfile.BadZipFile, zlib.error),
)
_COUNT = "_count"  # The list of an archive's members has no checksum of its own.
_log = logging.getLogger(__name__)


def cached(
    fingerprint: str, name: str, compute: Callable[[], Arrays], progress: Progress = silent
) -> Arrays:
    """What `compute` returns for the corpus with this fingerprint, from disk if it is there.

    `name` is a file name that spells out everything else on which the arrays depend. The demo
    speaker's arrays come with artviz. A cache that cannot be written costs only time.
    """
    entry = Path(f"{fingerprint}-{VERSION}", f"{name}.npz")
    path = cache_folder() / entry
    arrays = load(SHIPPED / entry) or load(path)
    if arrays is None:
        with _locked(path, progress):
            arrays = load(path)  # Whoever held the lock may have made it.
            if arrays is None:
                arrays = compute()
                _store(path, arrays)
    return arrays


def load(path: Path) -> Arrays | None:
    """The arrays in a file, or None if it is missing or fails its checksums."""
    try:
        with zipfile.ZipFile(path) as archive:
            arrays = {}
            for member in archive.namelist():
                with archive.open(member) as stream:
                    arrays[member.removesuffix(".npy")] = np.lib.format.read_array(stream)
                    stream.read()  # The checksum is compared at the member's end.
            return arrays if arrays.pop(_COUNT, None) == len(arrays) else None
    except _DAMAGE:
        return None


def _store(path: Path, arrays: Arrays) -> None:
    try:
        with atomic(path) as draft:
            np.savez(draft, **arrays, **{_COUNT: len(arrays)})  # type: ignore[arg-type]
    except EXPECTED as error:
        _log.info("Not cached: %s", error)


@contextmanager
def _locked(path: Path, progress: Progress) -> Iterator[None]:
    """Keeps other threads and processes from fitting the same thing at the same time."""
    from filelock import FileLock, Timeout

    with ExitStack() as held:
        while True:
            try:
                path.parent.mkdir(parents=True, exist_ok=True)
                held.enter_context(FileLock(path.with_suffix(".lock"), timeout=0.2))
            except Timeout:
                progress("Waiting for the speaker to be fitted", 0.0)
                continue
            except OSError as error:
                _log.info("Not locked: %s", error)
            break
        yield
