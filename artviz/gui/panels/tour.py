"""A short guided tour, in which each step sets the controls."""

from dataclasses import dataclass, field
from typing import Any

from PySide6.QtCore import Signal
from PySide6.QtGui import QFont, QKeySequence, QShortcut
from PySide6.QtWidgets import QFrame

from artviz.data.settings import Settings
from artviz.gui.model.options import MEASURE, SCORE, Options
from artviz.gui.model.session import Session
from artviz.gui.theme import Role
from artviz.gui.widgets.form import button, column, label, row
from artviz.gui.widgets.properties import configured


@dataclass(frozen=True)
class Step:
    title: str
    text: str
    settings: dict[str, Any] = field(default_factory=dict)
    options: dict[str, Any] = field(default_factory=dict)


_BARE = {"method": "mean", "nd": 0, "lowpass": False}
STEPS = (
    Step(
        "What EMA is",
        "Electromagnetic articulography follows small coils glued to lips, jaw, tongue and velum. "
        "The plain dots in the side view are the coils, and each plain line is one coil's height "
        "over time. Press Space and watch. The orange is worked out from the sound alone.",
    ),
    Step(
        "One neighbour",
        "For each moment, artviz finds the moment in other sentences that sounds most like it, and "
        "copies where the coils were. With K = 1 neighbour the curve jumps: one sound can be made "
        "in several ways.",
        {**_BARE, "k": 1},
    ),
    Step(
        "Why K matters",
        "Now K = 20 neighbours are averaged, and the error at the bottom left drops. The band "
        "shows how much they disagree. Drag K to 1000: too many blur the movement.",
        {**_BARE, "k": 20},
        {"spread": True},
    ),
    Step(
        "What ND adds",
        "The neighbours also know how fast they were moving. With ND = 2 the curve (orange) must "
        "agree with their velocity and acceleration too, and loses the jitter that is left when "
        "each moment is estimated by itself (blue).",
        {**_BARE, "k": 20, "nd": 2},
        {"mmse": True},
    ),
    Step(
        "Speech as a mixture of anchors",
        "SABR keeps one typical sound, an anchor, for each phone, and describes every moment as a "
        "mixture of a few. These are the raw weights, coloured by manner of articulation.",
        options={"view": SCORE, "stage": "raw", "fit": "none"},
    ),
    Step(
        "How weights become a score",
        "Cleaned up, each stretch of weight names one phone, and its peaks (triangles) give the "
        "timing. Each becomes a gesture: a target for the vowel, the lips or the tongue. Press "
        "Synthesise to hear VocalTractLab say it; drag a boundary and listen again.",
        options={"view": SCORE},
    ),
)


class Tour(QFrame):
    started = Signal()

    def __init__(self, session: Session) -> None:
        super().__init__()
        configured(self, frameShape=QFrame.Shape.StyledPanel, autoFillBackground=True)
        self._session = session
        self._before = (Settings(), Options())
        self.index = 0
        self.setBackgroundRole(Role.Base)
        self.title, self.text = label(), label(wrap=True)
        bold = QFont()
        bold.setBold(True)
        self.title.setFont(bold)
        self.title.setForegroundRole(Role.Link)
        self.back = button("Back", "The step before (Page Up).", lambda: self._go(self.index - 1))
        self.next = button("Next", "The next step (Page Down).", lambda: self._go(self.index + 1))
        for key, pushed in (("PgUp", self.back), ("PgDown", self.next)):  # As remote controls send.
            QShortcut(QKeySequence(key), self, pushed.click)
        end = button("End the tour", "Put the controls back as they were.", self.end)
        self.setLayout(
            column(row(self.title, None, self.back, self.next, end), self.text, margin=6)
        )
        self.hide()

    def start(self) -> None:
        session = self._session
        if self.isHidden():
            self._before = session.document.workspace.settings, session.options
        if session.recording and session.speaker:
            session.use(session.speaker)
        self.show()
        self._go(0)
        self.started.emit()

    def end(self) -> None:
        self.hide()
        self._set(*self._before)

    def _go(self, index: int) -> None:
        self.index, step = index, STEPS[index]
        self.title.setText(f"{index + 1} of {len(STEPS)}: {step.title}")
        self.text.setText(step.text)
        self.back.setEnabled(index > 0)
        self.next.setEnabled(index + 1 < len(STEPS))
        self._set(Settings(**step.settings), Options(**{"view": MEASURE, **step.options}))

    def _set(self, settings: Settings, options: Options) -> None:
        self._session.options = options
        self._session.document.update(settings=settings)
