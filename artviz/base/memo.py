"""Remembering the last result of a stage, so that a control redoes only what it affects."""

from collections.abc import Callable
from typing import Generic, TypeVar

T = TypeVar("T")


class Latest(Generic[T]):
    """A cache of one value. It needs no lock: at worst two threads compute the same thing."""

    def __init__(self) -> None:
        self._held: tuple[object, T] | None = None

    def get(self, key: object, compute: Callable[[], T]) -> T:
        held = self._held
        if held is None or held[0] != key:
            held = self._held = (key, compute())
        return held[1]
