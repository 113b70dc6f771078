"""See how a speaker's tongue, lips and jaw move, from sound alone."""

import importlib
from typing import Any

from artviz.base.version import __version__ as __version__

# Imported on first use, since every command and worker process passes through here.
_HOMES = {
    "ArtvizError": "base.errors",
    "convert": "library.files",
    "decompose": "library.recordings",
    "download": "library.files",
    "evaluate": "library.corpora",
    "invert": "library.recordings",
    "open_speaker": "speaker.speaker",
    "read": "library.files",
    "score": "library.recordings",
    "synthesise": "gestures.synthesiser",
}
__all__ = list(_HOMES)


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'artviz' has no attribute {name!r}")
    return getattr(importlib.import_module(f"artviz.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return __all__
