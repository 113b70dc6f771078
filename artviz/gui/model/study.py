"""The sweep of a whole corpus, which starts when a panel that shows it is looked at."""

from dataclasses import replace

from PySide6.QtCore import QObject, Signal

from artviz.base.progress import Progress
from artviz.data.settings import Settings
from artviz.data.sweep import Sweep
from artviz.evaluation.sweep import sweep
from artviz.gui.model.results import Results
from artviz.gui.model.stage import Stage
from artviz.speaker.speaker import Speaker


class SweepStudy(QObject):
    """The cross-validated grid, while it fills and when it is full."""

    _grew = Signal(object, object)

    def __init__(self, results: Results) -> None:
        super().__init__()
        self._results, self._session = results, results.session
        self.stage: Stage[Sweep] = results.add_stage()
        self._asked: object = None
        self._so_far: tuple[object, Sweep | None] = (None, None)
        self._grew.connect(self._keep)

    @property
    def settings(self) -> Settings:
        """Only those that the grid does not vary itself."""
        chosen = self._session.settings_for(other_voice=False)
        fixed = {name: getattr(chosen, name) for name in ("features", "ridge", "lowpass", "drift")}
        return replace(Settings(), **fixed)

    @property
    def so_far(self) -> Sweep | None:
        about, partial = self._so_far
        return self.stage.value or (partial if about == self._asked else None)

    def follow(self, looked_at: bool) -> None:
        """Once started it goes on unseen, until what it depends on changes."""
        settings = self.settings
        about = (self._session.speaker, settings)
        self._asked = about if looked_at or about == self._asked else None

        def work(speaker: Speaker, progress: Progress) -> Sweep:
            for grown in sweep(speaker, settings, progress):
                self._grew.emit(about, grown)
            return grown

        self.stage.follow(self._session.speaker if self._asked else None, work, given=settings)

    def _keep(self, about: object, grown: Sweep) -> None:
        self._so_far = about, grown
        self._results.changed.emit()
