"""The head in midsagittal section, at one moment."""

from PySide6.QtCore import QPointF
from PySide6.QtGui import QColor, QPainter, QPaintEvent
from PySide6.QtWidgets import QWidget

from artviz.data import palette
from artviz.data.tracks import Tracks
from artviz.kinematics.outline import Anatomy


class SideView(QWidget):
    def __init__(self, parent: QWidget | None = None) -> None:
        super().__init__(parent)
        self.setMinimumSize(260, 240)
        self.anatomy = self.measured = self.estimated = self.cloud = None
        self.time = 0.0

    def set_anatomy(self, anatomy: Anatomy | None) -> None:
        self.anatomy = anatomy
        self.update()

    def set_tracks(self, measured: Tracks | None, estimated: Tracks | None) -> None:
        self.measured, self.estimated = measured, estimated
        self.update()

    def set_time(self, time: float) -> None:
        self.time = time
        self.update()

    def set_cloud(self, cloud: Tracks | None) -> None:
        self.cloud = cloud
        self.update()

    def set_scale(self, factor: float) -> None:
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            for tracks, colour in ((self.measured, "gray"), (self.estimated, palette.ESTIMATED)):
                if tracks:
                    painter.setBrush(QColor(colour))
                    for x, y in tracks.at([self.time])[0].reshape(-1, 2):
                        painter.drawEllipse(QPointF(60 + 2.5 * x, 100 - 2.5 * y), 3, 3)
