"""How long work reports on itself, and how it is cancelled."""

from collections.abc import Callable, Collection, Iterator
from typing import TypeVar

T = TypeVar("T")

Progress = Callable[[str, float], None]
"""Takes what is being done and the fraction finished. May raise `Cancelled`."""


def silent(task: str, fraction: float) -> None:
    """The progress callback of callers who do not watch."""


def tracked(items: Collection[T], task: str, progress: Progress) -> Iterator[T]:
    """Yield `items`, reporting before each."""
    for done, item in enumerate(items):
        progress(task, done / len(items))
        yield item


def share(progress: Progress, task: str, done: int, count: int) -> Progress:
    """The progress of one of `count` equal parts of `task`."""
    return lambda _, fraction: progress(task, (done + fraction) / count)
