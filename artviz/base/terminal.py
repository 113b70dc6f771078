"""Progress on a terminal."""

import sys
from typing import Any, Self


class ProgressBar:
    """A `Progress` that shows one bar for the task in hand: on a terminal, or `anywhere`."""

    def __init__(self, anywhere: bool = False) -> None:
        self._anywhere = anywhere
        self._bar: Any = None

    def __call__(self, task: str, fraction: float) -> None:
        if not (self._anywhere or sys.stderr.isatty()):
            return
        if self._bar is None or self._bar.desc != task:
            from tqdm import tqdm

            self.clear()
            layout = "{desc} {percentage:3.0f}%|{bar}| {remaining} left"
            self._bar = tqdm(desc=task, total=1.0, bar_format=layout, leave=False, delay=0.3)
        self._bar.update(min(fraction, 1.0) - self._bar.n)

    def clear(self) -> None:
        """Remove the bar, so that results can be printed."""
        if self._bar is not None:
            self._bar.close()
            self._bar = None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *error: object) -> None:
        self.clear()
