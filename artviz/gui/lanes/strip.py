"""Lanes of labelled blocks, as words, phones and gestures are drawn."""

from bisect import bisect_right
from html import escape

from PySide6.QtCore import QEvent, QRectF, Qt
from PySide6.QtGui import QFontMetrics, QHelpEvent, QPainter
from PySide6.QtWidgets import QToolTip

from artviz.data.lanes import Block, Strip
from artviz.gui.lanes.lane import CENTRE, RIGHT
from artviz.gui.lanes.pointing import ActiveLane
from artviz.gui.model.scene import Scene
from artviz.gui.theme import Role, faded

_UNCLIPPED = CENTRE | Qt.TextFlag.TextDontClip | Qt.TextFlag.TextSingleLine


class StripLane(ActiveLane):
    LINES = 1.35
    data: Strip

    def __init__(self, scene: Scene, tip: str) -> None:
        super().__init__(scene.session.timeline, "", tip)
        self.scene, self.session = scene, scene.session
        self._remark = ""

    def prepare(self) -> None:
        self.title, _, remark = self.data.title.partition(" (")
        self._remark = remark.removesuffix(")")
        self.setAccessibleName(self.data.title)

    def block_at(self, time: float) -> Block | None:
        index = bisect_right(self.data.blocks, time, key=lambda block: block.start) - 1
        return (
            self.data.blocks[index] if index >= 0 and time < self.data.blocks[index].end else None
        )

    def click(self, time: float) -> None:
        block = self.block_at(time)
        self.timeline.selection = (block.start, block.end) if block else None
        self.timeline.move_cursor(time)

    def event(self, event: QEvent) -> bool:
        """The tooltip starts with the whole label, which a narrow block cuts short."""
        if isinstance(event, QHelpEvent) and (block := self.block_at(self.time_at(event.x()))):
            named = f"<b>{escape(block.label)}</b> {block.start:.3f} to {block.end:.3f} s"
            QToolTip.showText(event.globalPos(), f"{named}<br>{self.toolTip()}", self)
            return True
        return super().event(event)

    def draw(self, painter: QPainter) -> None:
        plot, timeline, blocks = self.plot, self.timeline, self.data.blocks
        first = bisect_right(blocks, timeline.start, key=lambda block: block.end)
        last = bisect_right(blocks, timeline.end, key=lambda block: block.start)
        if not blocks:
            self.draw_message(painter)
        elif last - first > plot.width() / 4:
            self.draw_message(painter, "Zoom in to see these")
        else:
            self._draw_blocks(painter, blocks[first:last])
        if self._remark:
            font = painter.font()
            font.setPointSizeF(0.8 * font.pointSizeF())
            painter.setFont(font)
            painter.setClipping(False)
            box = QRectF(0, 0, plot.left() - 2, plot.height())
            self.write(painter, box, self._remark, self.colour(Role.PlaceholderText), RIGHT)

    def _draw_blocks(self, painter: QPainter, blocks: tuple[Block, ...]) -> None:
        plot, start, scale = self.plot, self.timeline.start, self.plot.width() / self.timeline.span
        metrics = painter.fontMetrics()
        edge = faded(self.colour(), 0.35)
        painter.setPen(self.colour())
        for block in blocks:
            left = plot.left() + (block.start - start) * scale
            box = QRectF(left, 0, (block.end - block.start) * scale, plot.height()) & plot
            if block.colour:
                painter.fillRect(box, faded(block.colour, 0.4))
            for x in (box.left(), box.right()):
                painter.fillRect(QRectF(round(x), 0, 1, box.height()), edge)
            painter.drawText(box, _UNCLIPPED, _fitting(block.label, box.width(), metrics))


def _fitting(label: str, width: float, metrics: QFontMetrics) -> str:
    """As much of a name as fits, with a dot if it is cut. A number is rounded, but never cut."""
    if metrics.horizontalAdvance(label) < width * (1.4 if len(label) <= 2 else 1):
        return label
    try:
        shorter = [f"{float(label):.0f}"] if float(label) >= 10 else []
    except ValueError:
        shorter = [f"{label[:length]}." for length in (12, 8, 6, 4, 3, 2) if length < len(label)]
    return next((each for each in shorter if metrics.horizontalAdvance(each) < width - 1), "")
