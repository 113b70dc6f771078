"""A small plot in the window's colours."""

import pyqtgraph as pg
from PySide6.QtCore import QEvent, Qt
from PySide6.QtGui import QColor, QPalette
from PySide6.QtWidgets import QApplication


class Chart(pg.PlotWidget):
    def __init__(self, x_title: str, y_title: str, tip: str = "") -> None:
        super().__init__(enableMenu=False)
        self.setToolTip(tip)
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.setAntialiasing(True)
        self.setMouseEnabled(False, False)
        self.hideButtons()
        for side, title in (("bottom", x_title), ("left", y_title)):
            self.getAxis(side).enableAutoSIPrefix(False)
            self.setLabel(side, title)
        self._recolour()

    @property
    def ink(self) -> QColor:
        return QApplication.palette().color(QPalette.ColorRole.Text)

    @property
    def grey(self) -> QColor:
        return QApplication.palette().color(QPalette.ColorRole.PlaceholderText)

    def changeEvent(self, event: QEvent) -> None:
        if event.type() == QEvent.Type.PaletteChange and self.__dict__.get("plotItem"):
            self._recolour()
        super().changeEvent(event)

    def _recolour(self) -> None:
        self.setBackground(QApplication.palette().color(QPalette.ColorRole.Base))
        for side in ("bottom", "left"):
            self.getAxis(side).setPen(self.grey)
            self.getAxis(side).setTextPen(self.ink)
