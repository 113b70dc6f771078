"""A result that follows the controls."""

from collections.abc import Callable
from functools import partial
from typing import Generic, TypeVar

from PySide6.QtCore import QObject, Signal

from artviz.base.errors import EXPECTED, Cancelled, explain
from artviz.base.progress import Progress
from artviz.gui.model.jobs import Job, Jobs

S = TypeVar("S")
T = TypeVar("T")

_UNASKED = object()


class Stage(QObject, Generic[T]):
    """Told again and again what is wanted, it runs one job at a time; the last wish wins."""

    changed = Signal()

    def __init__(self, jobs: Jobs) -> None:
        super().__init__()
        self.value: T | None = None
        self.error: Exception | None = None
        self._jobs = jobs
        self._running: Job | None = None
        self._waiting: Job | None = None
        self._about: object = None
        self._tuning: object = _UNASKED
        self._basis: object = None
        self._era = 0  # Results from an earlier era are dropped.

    @property
    def busy(self) -> bool:
        return self._running is not None

    def follow(
        self,
        subject: S | None,
        work: Callable[[S, Progress], T],
        *,
        given: object = None,
        tuning: object = None,
        basis: object = None,
        ready: bool = True,
    ) -> None:
        """Keep `value` the result of `work` on `subject`; with no subject there is no value.

        If the subject or what is `given` changes, the value is dropped at once. If only `tuning`
        changes, it stays until the new one is there. Either cancels a running job, unless that has
        the same `basis`: then it is fitting what the next one needs, or it is a step of a slider
        that should be seen on the way. Work starts only once it is `ready`.
        """
        about = None if subject is None else (subject, given)
        fresh = about != self._about
        if not fresh and (subject is None or tuning == self._tuning):
            return
        if self._running and (basis is None or basis != self._basis):
            self._running.cancelled = True
            self._era += 1
        self._era += fresh
        self._about, self._tuning, self._waiting = about, _UNASKED, None
        if subject is not None and ready:
            self._tuning, self._basis = tuning, basis
            self._waiting = Job(partial(work, subject), partial(self._finish, self._era))
            self._advance()
        if fresh and (self.value is not None or self.error):
            self._set(None, None)

    @property
    def problem(self) -> str:
        """Why there is no value, if it is not merely on its way."""
        if isinstance(self.error, Cancelled):
            return "Cancelled."
        return explain(self.error) if self.error else ""

    def retry(self) -> None:
        """If it failed or was cancelled, work again at the next `follow`."""
        if self.error:
            self._tuning = _UNASKED
            self._set(None, None)

    def _advance(self) -> None:
        if self._waiting and not self._running:
            self._running, self._waiting = self._jobs.start(self._waiting), None

    def _finish(self, era: int, value: T | None, error: Exception | None) -> None:
        self._running = None
        if era == self._era and isinstance(error, Cancelled):
            self._waiting = None  # The user cancelled, and means what is waiting too.
        self._advance()
        if era != self._era:
            self.changed.emit()  # It may be idle now, which others wait for.
            return
        self._set(None if error else value, error)
        if error and not isinstance(error, (*EXPECTED, Cancelled)):
            self._jobs.failed.emit(error)

    def _set(self, value: T | None, error: Exception | None) -> None:
        self.value, self.error = value, error
        self.changed.emit()
