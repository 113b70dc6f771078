"""The toolbar's few symbols, drawn rather than shipped so that they are sharp at any scale."""

from functools import cache

from PySide6.QtCore import QPointF, Qt
from PySide6.QtGui import QColor, QIcon, QPainter, QPixmap

_COLOURS = {"play": "#009E73", "record": "#D62B1F", "stop": "#D62B1F"}


@cache
def icon(name: str) -> QIcon:
    """`play`, `record` or `stop`."""
    picture = QPixmap(64, 64)
    picture.fill(Qt.GlobalColor.transparent)
    with QPainter(picture) as painter:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(QColor(_COLOURS[name]))
        if name == "play":
            painter.drawPolygon([QPointF(12, 8), QPointF(12, 56), QPointF(54, 32)])
        else:
            corner = 22 if name == "record" else 4
            painter.drawRoundedRect(10, 10, 44, 44, corner, corner)
    return QIcon(picture)
