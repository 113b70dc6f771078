"""The status bar: accuracy, the cursor, the microphone's level and the work in hand."""

import math
import time

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QProgressBar, QSizePolicy, QStatusBar

from artviz.analysis.overlay import accuracy_in_short
from artviz.gui.model.scene import Scene
from artviz.gui.widgets.form import button, label
from artviz.gui.widgets.properties import configured

_UNNOTICED_SECONDS = 0.7
_METER_DB = 60


class StatusBar(QStatusBar):
    def __init__(self, scene: Scene) -> None:
        super().__init__(sizeGripEnabled=False)
        self._results, self._session, self._microphone = (
            scene.results,
            scene.session,
            scene.microphone,
        )
        self.accuracy, self.task, self.place = label(), label(), label()
        self.accuracy.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        self.accuracy.setToolTip(
            "The mean over all channels of the error in millimetres, and of the correlation r.\n"
            "An r of 1 would be the same shape; 0, no likeness."
        )
        self.level = configured(QProgressBar(), maximum=_METER_DB)
        self.level.setToolTip("The microphone's level. Keep it clear of the right end.")
        self.progress = configured(
            QProgressBar(), maximumWidth=140, maximumHeight=12, textVisible=False
        )
        self.cancel = button("Cancel", "Stop the work in hand.", self._session.jobs.cancel)
        self.cancel.setFlat(True)
        self.setMinimumHeight(self.cancel.sizeHint().height() + 5)  # The lanes must not jump.
        self.setContentsMargins(0, 0, 8, 0)
        self.addWidget(self.accuracy, stretch=1)
        for widget in (self.level, self.task, self.progress, self.cancel, self.place):
            self.addPermanentWidget(widget)
        self._session.told.connect(lambda text: self.showMessage(text, 8000))
        self._session.timeline.cursor_changed.connect(self._show_place)
        self._timer = QTimer(self, interval=100)
        self._timer.timeout.connect(self._show_work)
        self._timer.start()
        self._show_work()

    def refresh(self) -> None:
        recorder = self._microphone.recorder if self._microphone.active else None
        self.level.setVisible(recorder is not None)
        if recorder:
            level, doing = recorder.level, "Listening" if self._microphone.live else "Recording"
            self.level.setFixedWidth(11 * self.fontMetrics().height())
            self.level.setValue(round(_METER_DB + 20 * math.log10(max(level, 1e-3))))
            self.level.setFormat(
                "Too loud" if level > 0.99 else f"{doing}: {recorder.duration:.1f} s"
            )
        estimate = None if recorder else self._results.estimate.value
        if estimate and estimate.accuracy:
            figures = accuracy_in_short(estimate.accuracy.mrmse, estimate.accuracy.mcc)
            how = (
                "this sentence left out of training"
                if estimate.own_voice
                else "another voice: shapes only"
            )
            self.accuracy.setText(f" {figures} ({how})")
        else:
            self.accuracy.clear()

    def _show_place(self) -> None:
        timeline = self._session.timeline
        start, end = timeline.selection or (0, 0)
        selected = f"{start:.3f} to {end:.3f} s ({1000 * (end - start):.0f} ms)"
        self.place.setText(selected if timeline.selection else f"{timeline.cursor:.3f} s")

    def _show_work(self) -> None:
        since = time.monotonic() - _UNNOTICED_SECONDS
        job = next(
            (j for j in self._session.jobs.running if j.started < since and not j.cancelled), None
        )
        for widget in (self.task, self.progress, self.cancel):
            widget.setVisible(job is not None)
        if job:
            self.task.setText(job.task)
            self.progress.setValue(round(100 * min(job.fraction, 1)))
