"""One row of the table."""

from collections.abc import Callable
from dataclasses import dataclass

Test = Callable[[], object]


@dataclass(frozen=True)
class Command:
    name: str
    text: str
    tip: str
    run: Callable[[], object]
    keys: str = ""
    enabled: Test | None = None
    checked: Test | None = None


Menu = list[Command | str | None]
"""A string names a submenu that is filled as it opens; None is a separator."""
