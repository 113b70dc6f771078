"""A lane of movement, on which gestures are marked."""

from PySide6.QtCore import QRectF
from PySide6.QtGui import QColor, QPainter

from artviz.data import palette
from artviz.data.landmarks import LANDMARKS, Mark
from artviz.gui.flows import marking
from artviz.gui.lanes.curves import CurveLane
from artviz.gui.lanes.lane import LEFT
from artviz.gui.lanes.pointing import Choice, Drag
from artviz.gui.model.options import MEASURE
from artviz.gui.model.scene import Scene
from artviz.gui.theme import Role, faded
from artviz.kinematics.landmarks import markable, moved

_TIP = (
    "How this part of the mouth moves: x grows towards the throat, y upwards.\n"
    "The numbers on the left are the values under the cursor.\n"
    "In the Measure view, a click marks the gesture there; Enter does so at the cursor."
)
_LIVE_MARGIN = 4


class MovementLane(CurveLane):
    def __init__(self, scene: Scene, signal: str) -> None:
        super().__init__(scene, _TIP)
        self._scene, self._session, self._signal = scene, scene.session, markable(signal)
        self._reached: tuple[float, float] | None = None

    def choose_limits(self) -> tuple[float, float]:
        """Live, the scale only grows, or silence would be magnified into movement."""
        low, high = super().choose_limits()
        if not (self._scene.microphone.active and self.data.curves):
            self._reached = None
            return low, high
        lowest, highest = self._reached or (low - _LIVE_MARGIN, high + _LIVE_MARGIN)
        self._reached = min(low, lowest), max(high, highest)
        return self._reached

    def click(self, time: float) -> None:
        super().click(time)
        if self._session.options.view == MEASURE and not self._mark_at(time):
            marking.add(self._scene, self._signal, time)

    def activate(self, time: float) -> None:
        if mark := self._mark_at(time):
            marking.rename(self, self._session, mark)
        else:
            marking.add(self._scene, self._signal, time)

    def remove(self, time: float) -> None:
        if mark := self._mark_at(time):
            marking.swap(self._session, mark, None)

    def choices(self, time: float) -> list[Choice]:
        choices: list[Choice] = [
            ("Mark the gesture here", lambda: marking.add(self._scene, self._signal, time))
        ]
        if self._mark_at(time):
            choices.append(("Name this gesture…", lambda: self.activate(time)))
            choices.append(("Delete this gesture", lambda: self.remove(time)))
        return choices

    def handles(self) -> list[float]:
        return [time for mark in self._own() for time in mark.times]

    def take_hold(self, handle: int) -> Drag:
        number, landmark = divmod(handle, len(LANDMARKS))
        grabbed, before = self._own()[number], self._session.edits.marks

        def drag(time: float, continuing: bool) -> None:
            marks = (moved(each, landmark, time) if each == grabbed else each for each in before)
            self._session.edit(continuing, marks=tuple(marks))

        return drag

    def draw(self, painter: QPainter) -> None:
        super().draw(painter)
        for mark in self.data.marks:
            if mark.times[0] < self.timeline.end and mark.times[-1] > self.timeline.start:
                self._draw_mark(painter, mark)

    def _draw_mark(self, painter: QPainter, mark: Mark) -> None:
        """As in MVIEW: a pale box for the gesture, a darker one for its plateau."""
        ink = QColor(palette.ESTIMATED) if mark.origin == "estimated" else self.colour(Role.Link)
        x = dict(zip(LANDMARKS, map(self.x_of, mark.times), strict=True))
        height, em = self.plot.height(), self.em
        for left, right in (("GONS", "GOFFS"), ("NONS", "NOFFS")):
            painter.fillRect(QRectF(x[left], 0, x[right] - x[left], height), faded(ink, 0.13))
        free = -1e9
        for name, at in x.items():
            painter.fillRect(QRectF(at, 0, 1, height), faded(ink, 1 if name == "MAXC" else 0.5))
            width = painter.fontMetrics().horizontalAdvance(name) + 4
            if x["GOFFS"] - x["GONS"] > 18 * em and at - width / 2 > free:
                self.write(painter, QRectF(at - width / 2, height - em, width, em), name, ink)
                free = at + width / 2
        self.write(painter, QRectF(x["GOFFS"] + 3, 0, 12 * em, em), mark.name, ink, LEFT)

    def _own(self) -> list[Mark]:
        """A token's landmarks are shown, but are the search's to make."""
        return [mark for mark in self.data.marks if mark in self._session.edits.marks]

    def _mark_at(self, time: float) -> Mark | None:
        """The nearest whose two speed peaks lie around `time`."""
        around = [mark for mark in self._own() if mark.times[1] <= time <= mark.times[-2]]
        return min(around, key=lambda mark: abs(mark.times[3] - time), default=None)
