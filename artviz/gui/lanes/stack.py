"""The lanes, one above the other, over their time axis."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QEvent, Qt
from PySide6.QtWidgets import QFrame, QScrollArea, QScrollBar, QVBoxLayout, QWidget

from artviz.data.score import TIERS
from artviz.gui.lanes.axis import TimeAxis
from artviz.gui.lanes.curves import CurveLane, WeightLane
from artviz.gui.lanes.gestures import GestureLane
from artviz.gui.lanes.lane import LaneView
from artviz.gui.lanes.legend import Legend
from artviz.gui.lanes.movement import MovementLane
from artviz.gui.lanes.phones import PhoneLane
from artviz.gui.lanes.sound import SpectrogramLane, WaveformLane
from artviz.gui.lanes.strip import StripLane
from artviz.gui.model.scene import Scene
from artviz.gui.widgets.properties import configured

_KINDS: dict[str, Callable[[Scene], LaneView]] = {
    "waveform": WaveformLane,
    "spectrogram": SpectrogramLane,
    "words": partial(StripLane, tip="The words. Click one to select it."),
    "phones": PhoneLane,
    "pitch": partial(CurveLane, tip="How fast the vocal folds vibrate, as Praat measures it."),
    "formants": partial(CurveLane, tip="The mouth's three lowest resonances, as Praat finds them."),
    "weights": partial(
        WeightLane,
        tip="SABR describes each moment as a mixture of a few anchor sounds.\n"
        "The higher a weight, the more the speech sounds like that phone.",
    ),
    "manners": partial(
        WeightLane,
        tip="The weights, added up by manner of articulation. Filled triangles are keyframes:\n"
        "peaks of the weights. Open ones are peaks in the speed of the recorded sensors.",
    ),
}
_SCROLL_STEPS = 1000  # A second.


class LaneStack(QWidget):
    def __init__(self, scene: Scene) -> None:
        super().__init__()
        self._scene, self._session, self._timeline = scene, scene.session, scene.session.timeline
        self.lanes: dict[str, LaneView] = {}
        """Those on screen, from top to bottom."""
        self._made: dict[str, LaneView] = {}
        self._bold = False
        self.legend = Legend()
        self._axis = TimeAxis(self._timeline)
        self._axis.fit_height()
        body = QWidget()
        self._column = QVBoxLayout(body)
        self._area = configured(
            QScrollArea(), widgetResizable=True, frameShape=QFrame.Shape.NoFrame
        )
        self._area.setWidget(body)
        self._area.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self._area.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self._area.viewport().installEventFilter(self)
        self._bar = configured(
            QScrollBar(Qt.Orientation.Horizontal), toolTip="Move along the recording."
        )
        self._bar.actionTriggered.connect(self._scrolled)
        self._timeline.view_changed.connect(self._place_bar)
        outer = QVBoxLayout(self)
        for widget in (self.legend, self._area, self._axis, self._bar):
            outer.addWidget(widget, stretch=widget is self._area)
        for layout in (outer, self._column):
            layout.setContentsMargins(0, 0, 0, 0)
            layout.setSpacing(0)
        self._place_bar()

    def refresh(self) -> None:
        rows = self._scene.rows()
        for row in rows:
            lane = self._made.get(row.key) or self._make(row.key)
            lane.show_data(row.data, row.message)
            if lane.folded != (row.key in self._session.options.folded):
                lane.folded = not lane.folded
                lane.fit_height()
        if [row.key for row in rows] != list(self.lanes):
            self._arrange({row.key: self._made[row.key] for row in rows})
        self.legend.show_sources(self._scene.sources(), manners="weights" in self.lanes)

    def restyle(self, bold: bool) -> None:
        """After a change of font or colours."""
        self._bold = bold
        for lane in (*self._made.values(), self._axis):
            lane.bold = bold
            lane.fit_height()
        self.legend.updateGeometry()

    def eventFilter(self, watched: object, event: QEvent) -> bool:
        if event.type() == QEvent.Type.Resize:  # A scroll bar narrows the lanes, and so the axis.
            self._axis.setMaximumWidth(self._area.viewport().width())
        return False

    def _make(self, key: str) -> LaneView:
        other = (
            partial(GestureLane, tier=key) if key in TIERS else partial(MovementLane, signal=key)
        )
        lane: LaneView = _KINDS.get(key, other)(self._scene)
        lane.setParent(self._area.widget())
        lane.bold = self._bold
        lane.fit_height()
        lane.fold_clicked.connect(partial(self._fold, key))
        self._made[key] = lane
        return lane

    def _arrange(self, lanes: dict[str, LaneView]) -> None:
        while self._column.count():
            self._column.takeAt(0)
        for key in self.lanes.keys() - lanes.keys():
            self.lanes[key].hide()
        previous: QWidget = self._area
        for lane in lanes.values():
            self._column.addWidget(lane)
            lane.show()
            self.setTabOrder(previous, lane)
            previous = lane
        self._column.addStretch()
        self.lanes = lanes
        self.setFocusProxy(next(iter(lanes.values()), self._area))

    def _fold(self, key: str) -> None:
        self._session.choose(folded=tuple(sorted(set(self._session.options.folded) ^ {key})))

    def _place_bar(self) -> None:
        timeline, bar = self._timeline, self._bar
        bar.setMaximum(round((timeline.duration - timeline.span) * _SCROLL_STEPS))
        bar.setPageStep(round(timeline.span * _SCROLL_STEPS))
        bar.setSingleStep(max(bar.pageStep() // 10, 1))
        if not bar.isSliderDown():
            bar.setValue(round(timeline.start * _SCROLL_STEPS))

    def _scrolled(self) -> None:
        self._timeline.pan(self._bar.sliderPosition() / _SCROLL_STEPS - self._timeline.start)
