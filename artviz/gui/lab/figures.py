"""The two papers' experiments, repeated on the open corpus and drawn as the commands draw them."""

from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtCore import QSize, Qt, QTimer
from PySide6.QtGui import QImage, QPixmap, QResizeEvent
from PySide6.QtWidgets import QSizePolicy

from artviz.base.progress import Progress
from artviz.evaluation.keyframes import check_keyframes
from artviz.evaluation.resynthesis import check_scores
from artviz.export.checks import correlation_figure, keyframe_figure
from artviz.export.printing import picture_of, save_figure
from artviz.export.sweep import sweep_figures
from artviz.gui.flows.exporting import PICTURES, Exporting
from artviz.gui.model.results import Results
from artviz.gui.model.stage import Stage
from artviz.gui.model.study import SweepStudy
from artviz.gui.widgets.form import Form, button, column, combo, label, row
from artviz.speaker.speaker import Speaker

if TYPE_CHECKING:
    from matplotlib.figure import Figure

Drawing = Callable[[], "Figure"]

_INVERSION = (
    "Inversion, Figure 1: the effect of K",
    "Inversion, Figure 2: the methods, frame by frame",
    "Inversion, Figure 3: the effect of K and ND",
    "Inversion, Figure 4: the methods, with velocity",
)
_KEYFRAMES = "SABR, Figure 3: keyframes against chance"
_SCORES = "SABR, Figure 4: VocalTractLab against the EMA"
_SYNTHESISED_UTTERANCES = 20  # As in the paper; each takes some seconds.
_LEGIBLE = QSize(600, 330)
_TALLEST = 390  # A figure takes this much from the lanes, if the window can spare it.
_OTHER_LINES = 21  # Of text: the height that the rest of the window needs.


class FigurePanel(Form):
    def __init__(self, results: Results, study: SweepStudy, exporting: Exporting) -> None:
        super().__init__()
        self._session, self._study, self._exporting = results.session, study, exporting
        self._checks: dict[str, Stage[tuple[Drawing, str]]] = {
            n: results.add_stage() for n in (_KEYFRAMES, _SCORES)
        }
        self._picture: Stage[QImage] = results.add_stage()
        self._drawing: Drawing | None = None
        self._shown: QImage | None = None
        self.which = combo("Each is worked out on the whole open corpus, which can take minutes.")
        self.which.setPlaceholderText("Choose an experiment")
        self.which.addItems([*_INVERSION, *self._checks])
        self.which.activated.connect(self.refresh)
        self.summary, self.canvas = label(wrap=True), label()
        self.canvas.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)
        self.canvas.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self.save = button("Export…", "Save this figure for print.", self._save)
        top = row(self.which, self.save)
        top.setStretch(0, 1)
        layout = column(top, self.canvas, self.summary, margin=4)
        layout.setStretch(1, 1)
        self.setLayout(layout)

    def refresh(self) -> None:
        title = self.which.currentText() if self.isVisible() else ""
        speaker, settings = self._session.speaker, self._session.settings_for(other_voice=False)

        def check(name: str, speaker: Speaker, progress: Progress) -> tuple[Drawing, str]:
            if name == _KEYFRAMES:
                keyframes = check_keyframes(speaker, settings, progress=progress)
                return partial(keyframe_figure, keyframes, speaker.corpus.title), keyframes.summary
            every = max(len(speaker.corpus.entries) // _SYNTHESISED_UTTERANCES, 1)
            scores = check_scores(speaker, settings, progress, every)
            return partial(correlation_figure, scores, speaker.corpus.title), scores.summary

        for name, each in self._checks.items():
            chosen = speaker if name == self.which.currentText() else None
            each.follow(chosen, partial(check, name), given=settings, ready=name == title)
        self._study.follow(looked_at=title in _INVERSION)
        stage: Stage = self._checks.get(title, self._study.stage)
        self._drawing, summary = None, "Working…" if title else ""
        if title in _INVERSION and stage.value:
            self._drawing, summary = (
                [*sweep_figures(stage.value).values()][_INVERSION.index(title)],
                "",
            )
        elif title and stage.value:
            self._drawing, summary = stage.value
        self.summary.setText((title and stage.problem) or summary)
        self.summary.setVisible(bool(self.summary.text()))
        self.save.setEnabled(self._drawing is not None)
        self._draw(title, stage.value)

    def resizeEvent(self, event: QResizeEvent) -> None:
        QTimer.singleShot(0, self, self.refresh)

    def _draw(self, title: str, result: object) -> None:
        drawing, ratio = self._drawing, self.devicePixelRatioF()
        spare = self.window().height() - _OTHER_LINES * self.fontMetrics().height()
        self.setMinimumHeight(min(max(spare, 0), _TALLEST) if drawing else 0)
        room = self.canvas.size().expandedTo(QSize(50, 50))
        # Laid out in less room, its labels would be cut; so it is drawn larger, and shrunk.
        shrink = max(1, _LEGIBLE.width() / room.width(), _LEGIBLE.height() / room.height())
        size = room * shrink

        def render(title: str, progress: Progress) -> QImage:
            assert drawing
            image = QImage.fromData(
                picture_of(drawing, size.width(), size.height(), ratio / shrink)
            )
            image.setDevicePixelRatio(ratio)
            return image

        self._picture.follow(title if drawing else None, render, given=id(result), tuning=room)
        if self._picture.value is not self._shown:
            self._shown = self._picture.value
            self.canvas.setPixmap(QPixmap.fromImage(self._shown) if self._shown else QPixmap())

    def _save(self) -> None:
        if drawing := self._drawing:
            settings = self._session.settings_for(other_voice=False)
            self._exporting.write(
                "experiment",
                PICTURES,
                lambda path, _: save_figure(path, drawing),
                whole=True,
                settings=settings,
                figure=self.which.currentText(),
            )
