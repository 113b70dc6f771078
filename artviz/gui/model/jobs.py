"""Work that runs beside the window.

A request captures all that it needs and runs on a thread; its result lands on the main thread.
"""

import threading
import time
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, TypeVar

from PySide6.QtCore import QObject, Qt, Signal

from artviz.base.errors import Cancelled
from artviz.base.progress import Progress

T = TypeVar("T")


@dataclass(eq=False)
class Job:
    work: Callable[[Progress], Any]
    finish: Callable[[Any, Exception | None], None]
    task: str = "Working"
    fraction: float = 0.0
    started: float = 0.0
    cancelled: bool = False

    def report(self, task: str, fraction: float) -> None:
        if self.cancelled:
            raise Cancelled
        self.task, self.fraction = task, fraction


class Jobs(QObject):
    """Everything that is running."""

    failed = Signal(Exception)
    _ended = Signal(object, object, object)

    def __init__(self) -> None:
        super().__init__()
        self.running: dict[Job, threading.Thread] = {}
        self._ended.connect(self._land, Qt.ConnectionType.QueuedConnection)

    def run(
        self,
        work: Callable[[Progress], T],
        then: Callable[[T], object],
        otherwise: Callable[[Exception], object] | None = None,
    ) -> Job:
        """Do something once. A failure goes to `otherwise`, or else is announced."""

        def finish(result: T, error: Exception | None) -> None:
            if error is None:
                then(result)
            elif not isinstance(error, Cancelled):
                (otherwise or self.failed.emit)(error)

        return self.start(Job(work, finish))

    def start(self, job: Job) -> Job:
        job.started = time.monotonic()
        self.running[job] = threading.Thread(target=self._work, args=(job,), daemon=True)
        self.running[job].start()
        return job

    def cancel(self) -> None:
        for job in self.running:
            job.cancelled = True

    def close(self) -> None:
        """Cancel all, and give each job a moment to remove its half-written files."""
        self.cancel()
        ending, self.running = self.running, {}
        for thread in ending.values():
            thread.join(5)

    def _work(self, job: Job) -> None:
        try:
            self._ended.emit(job, job.work(job.report), None)
        except Exception as error:
            self._ended.emit(job, None, error)

    def _land(self, job: Job, result: object, error: Exception | None) -> None:
        if self.running.pop(job, None):
            job.finish(result, Cancelled() if job.cancelled else error)
