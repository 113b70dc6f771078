"""Paints the side view at one size, for the widget and for the video."""

from collections.abc import Iterable

import numpy as np
from pyqtgraph.functions import create_qpolygonf, ndarray_from_qpolygonf
from PySide6.QtCore import QPointF, QRectF, QSize, Qt
from PySide6.QtGui import QColor, QFont, QFontMetricsF, QImage, QPainter, QPen, QPolygonF

from artviz.base.signals import Array
from artviz.data import palette
from artviz.data.tracks import Tracks
from artviz.gui.theme import faded
from artviz.kinematics.scene import Scene
from artviz.kinematics.shapes import Dots, Key, Shape, Text

CLOUD = Key("neighbours", palette.PINNED[0], "dot")

_NAMED_FROM = 3.6  # Pixels per mm at which the parts have room for their names.
_CENTRED = Qt.AlignmentFlag.AlignCenter | Qt.TextFlag.TextDontClip


class SidePainter:
    """Keeps what does not move as an image. It uses no widget, so any thread may own one."""

    def __init__(
        self, scene: Scene, keys: Iterable[Key], size: QSize, pixel_ratio: float, font: QFont
    ) -> None:
        self._scene, self._font = scene, font
        self._line = QFontMetricsF(font).height()
        rows = self._wrapped(keys, size.width())
        self._picture = QRectF(
            0, 0, size.width(), size.height() - round((len(rows) + 0.5) * self._line)
        )
        low, high = scene.view
        self._zoom = min(
            size.width() / (high - low).real, self._picture.height() / (high - low).imag
        )
        centre = self._picture.center()
        self._origin = complex(centre.x(), centre.y()) - self._zoom * np.conj(low + high) / 2
        self._overlay: list[Shape | Text] = [*scene.scale_bar()]
        if self._zoom >= _NAMED_FROM:
            self._overlay += scene.names()

        self._backdrop = QImage(size * pixel_ratio, QImage.Format.Format_RGB32)
        self._backdrop.setDevicePixelRatio(pixel_ratio)
        self._backdrop.fill(QColor(scene.inks.air))
        with QPainter(self._backdrop) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setFont(font)
            self._legend(painter, rows)
            painter.setClipRect(self._picture)
            self._draw(painter, scene.backdrop())

    def paint(
        self,
        painter: QPainter,
        measured: Tracks | None,
        estimated: Tracks | None,
        time: float,
        cloud: Tracks | None = None,
    ) -> None:
        painter.drawImage(0, 0, self._backdrop)
        painter.setClipRect(self._picture)
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        font = QFont(self._font)
        font.setPixelSize(max(9, round(min(0.75 * self._line, 3.3 * self._zoom))))
        painter.setFont(font)
        shapes = [*self._scene.frame(measured, estimated, time)]
        self._draw(painter, (shape for shape in shapes if isinstance(shape, Shape)))
        self._draw(painter, self._overlay)
        if cloud and cloud.sensors:
            self._cloud(painter, cloud)
        self._draw(painter, (shape for shape in shapes if isinstance(shape, Dots)))

    def _draw(self, painter: QPainter, shapes: Iterable[Shape | Dots | Text]) -> None:
        for shape in shapes:
            if isinstance(shape, Shape):
                self._shape(painter, shape)
            elif isinstance(shape, Dots):
                self._dots(painter, shape)
            else:
                self._text(painter, shape)

    def _shape(self, painter: QPainter, shape: Shape) -> None:
        polygon = self._polygon(shape.points)
        if shape.fill:
            painter.setPen(Qt.PenStyle.NoPen)
            painter.setBrush(faded(shape.fill, shape.opacity))
            painter.drawPolygon(polygon, Qt.FillRule.WindingFill)
        if shape.line:
            painter.setPen(_pen(shape.line, shape.width * self._zoom, shape.dashed))
            painter.drawPolyline(polygon)

    def _dots(self, painter: QPainter, dots: Dots) -> None:
        radius = dots.diameter * self._zoom / 2
        painter.setPen(QPen(QColor(self._scene.inks.air), 1))
        painter.setBrush(QColor(dots.fill))
        for point in self._pixels(dots.points):
            painter.drawEllipse(QPointF(point.real, point.imag), radius, radius)

    def _text(self, painter: QPainter, text: Text) -> None:
        centre = self._pixels(text.centre)
        painter.save()
        painter.translate(centre.real, centre.imag)
        painter.rotate(-90 * text.upright)
        painter.setPen(QColor(self._scene.inks.text))
        painter.drawText(QRectF(-1, -1, 2, 2), _CENTRED, text.text)
        painter.restore()

    def _cloud(self, painter: QPainter, cloud: Tracks) -> None:
        """Thousands of points: the more there are, the smaller and fainter."""
        points = np.concatenate([cloud.sensor(sensor) for sensor in cloud.sensors]) @ (1, 1j)
        crowding = [0, 3], np.log10(max(len(cloud.values), 1))
        opacity, mm = (
            np.interp(crowding[1], crowding[0], span) for span in ((0.9, 0.3), (1.5, 0.5))
        )
        painter.save()
        painter.setRenderHint(QPainter.RenderHint.Antialiasing, False)
        painter.setPen(QPen(faded(CLOUD.colour, opacity), mm * self._zoom))
        painter.drawPoints(self._polygon(points[np.isfinite(points)]))
        painter.restore()

    def _wrapped(self, keys: Iterable[Key], width: int) -> list[list[tuple[Key, float]]]:
        """The legend's rows, with each entry's width."""
        rows: list[list[tuple[Key, float]]] = [[]]
        for key in keys:
            room = QFontMetricsF(self._font).horizontalAdvance(key.text) + 2 * self._line
            if rows[-1] and sum(taken for _, taken in rows[-1]) + room > width:
                rows.append([])
            rows[-1].append((key, room))
        return rows

    def _legend(self, painter: QPainter, rows: list[list[tuple[Key, float]]]) -> None:
        inks, line = self._scene.inks, self._line
        for number, row in enumerate(rows):
            x = (self._picture.width() - sum(room for _, room in row)) / 2
            y = self._picture.bottom() + (number + 0.75) * line
            for key, room in row:
                sample = QRectF(x + 0.4 * line, y - 0.27 * line, 0.9 * line, 0.54 * line)
                painter.setPen(_pen(key.colour, line / 11, key.sample == "dashed"))
                painter.setBrush(QColor(inks.tissue if key.sample == "patch" else key.colour))
                if key.sample == "patch":
                    painter.drawRoundedRect(sample, 2, 2)
                elif key.sample == "dot":
                    painter.drawEllipse(
                        sample.center() + QPointF(0.2 * line, 0), 0.22 * line, 0.22 * line
                    )
                else:
                    painter.drawLine(QPointF(sample.left(), y), QPointF(sample.right(), y))
                painter.setPen(QColor(inks.text))
                words = QRectF(x + 1.6 * line, y - line / 2, room, line)
                painter.drawText(words, Qt.AlignmentFlag.AlignVCenter, key.text)
                x += room

    def _pixels(self, points: Array | complex) -> Array:
        return self._origin + self._zoom * np.conj(points)

    def _polygon(self, points: Array) -> QPolygonF:
        polygon = create_qpolygonf(len(points))
        ndarray_from_qpolygonf(polygon).view(complex)[:, 0] = self._pixels(points)
        return polygon


def _pen(colour: str, width: float, dashed: bool) -> QPen:
    # Qt draws a line of up to one pixel many times faster than a wider one.
    pen = QPen(QColor(colour), width if width > 1.4 else 1.0)
    pen.setCapStyle(Qt.PenCapStyle.FlatCap)
    if dashed:
        pen.setDashPattern([3, 2])
    return pen
