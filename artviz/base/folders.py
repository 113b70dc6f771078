"""Where artviz finds its own files and keeps the user's."""

import os
from pathlib import Path

import platformdirs

_PACKAGE = Path(__file__).parent.parent
# A wheel holds the resources inside the package; a checkout, beside it.
RESOURCES = (_PACKAGE if (_PACKAGE / "resources").is_dir() else _PACKAGE.parent) / "resources"


def data_folder() -> Path:
    """Recordings, downloads, preferences and autosaves: what must not be lost."""
    return _home("data") or platformdirs.user_data_path("artviz", appauthor=False)


def cache_folder() -> Path:
    """Fitted arrays: what can be computed again."""
    return _home("cache") or platformdirs.user_cache_path("artviz", appauthor=False)


def _home(part: str) -> Path | None:
    """ARTVIZ_HOME puts everything in one folder, which can be carried to another computer."""
    home = os.environ.get("ARTVIZ_HOME")
    return Path(home) / part if home else None
