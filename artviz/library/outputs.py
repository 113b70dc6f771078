"""Making sure of a place to write to before the work is done."""

import uuid
from collections.abc import Iterable, Sequence
from pathlib import Path

from artviz.base.errors import ArtvizError
from artviz.base.files import check_suffix


def check_output(
    output: Path | str, suffixes: Sequence[str], inputs: Iterable[Path | None] = ()
) -> None:
    """Refuse the name of an input, one with the wrong suffix, or one that cannot be written."""
    path = Path(output)
    protect(path, inputs)
    check_suffix(path, suffixes)
    check_folder(path.parent)


def protect(output: Path | str, inputs: Iterable[Path | None]) -> None:
    path = Path(output)
    if path.exists() and any(each and path.samefile(each) for each in inputs):
        raise ArtvizError(f"{path.name} is one of the input files. Choose another name.")


def check_folder(folder: Path) -> None:
    """Refuse a folder that cannot be written into, or made. Nothing is left behind."""
    nearest = next(each for each in (folder, *folder.absolute().parents) if each.exists())
    if not nearest.is_dir():
        raise ArtvizError(f"Cannot write into {folder}: {nearest.name} is a file, not a folder.")
    probe = nearest / f".{uuid.uuid4().hex[:12]}.probe"
    try:
        probe.touch()
        probe.unlink()
    except OSError as error:
        raise ArtvizError(f"Cannot write into {folder}: {error.strerror}.") from error


def with_folder(output: Path | str) -> Path:
    """`output`, in a folder that now exists."""
    Path(output).parent.mkdir(parents=True, exist_ok=True)
    return Path(output)
