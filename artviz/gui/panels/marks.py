"""The table of the gestures that were marked in this utterance."""

from collections.abc import Mapping

from PySide6.QtGui import QAction

from artviz.analysis.tokens import Measurement, measure_mark
from artviz.data.landmarks import LANDMARKS, Mark
from artviz.gui.flows import marking
from artviz.gui.model.scene import Scene
from artviz.gui.widgets.form import Form, button, column, label, row
from artviz.gui.widgets.table import Cell, Table
from artviz.kinematics.signals import describe

_SHOWN = {
    "duration_ms": ("Duration, ms", 0),
    "plateau_ms": ("Plateau, ms", 0),
    "closing_peak_speed_mm_s": ("Peak speed, mm/s", 0),
    "closing_displacement_mm": ("Displacement, mm", 1),
    "closing_stiffness_per_s": ("Stiffness, 1/s", 1),
}
HEADINGS = dict(_SHOWN.values())


def figures(row: Measurement) -> list[Cell]:
    """One for each of HEADINGS."""
    return [row.values.get(name) for name in _SHOWN]


class MarkPanel(Form):
    def __init__(self, scene: Scene, actions: Mapping[str, QAction]) -> None:
        super().__init__()
        self._scene, self._session = scene, scene.session
        self._listed: object = None
        session = scene.session
        self.source = self.choice(
            {False: "the recorded curve", True: "the estimated curve"},
            "Estimates are smoother than real movements, so their peak speeds come out too low.",
            (lambda: session.options.mark_estimated, lambda on: session.choose(mark_estimated=on)),
        )
        self.source.setMinimumContentsLength(15)
        times = {f"{name}, s": 3 for name in LANDMARKS}
        self.table = Table(
            {"Name": 0, "Signal": 0, "From": 0, **HEADINGS, **times},
            "Speed, displacement and stiffness are those of the movement towards the target.\n"
            "The export has the movement away from it too.",
        )
        self.table.picked.connect(self._show)
        self.table.activated.connect(self._rename)
        every = actions["export_marks"]
        export = button("Export…", every.toolTip(), every.trigger)
        self.mirror(lambda: export.setEnabled(every.isEnabled()))
        rename = button("Name…", "Name the chosen gesture.", self._rename)
        delete = button("Delete", "Delete the chosen gesture's landmarks.", self._delete)
        top = row(
            label("Click a lane to mark a gesture on"), self.source, None, rename, delete, export
        )
        self.setLayout(column(top, self.table, margin=4))
        self.mirror(self._list)

    def _list(self) -> None:
        marks, scene = self._session.edits.marks, self._scene
        listed = marks, scene.sources() if marks else None, scene.results.mouth
        if self.isVisible() and listed != self._listed:
            self._listed = listed
            self.table.fill([(mark, self._cells(mark)) for mark in marks])

    def _cells(self, mark: Mark) -> list[Cell]:
        tracks = self._scene.tracks(mark.origin == "estimated")
        found = tracks and measure_mark(self._session.name, tracks, mark, self._scene.palate)
        values = figures(found) if found else [None] * len(HEADINGS)
        return [mark.name, describe(mark.signal).title, mark.origin, *values, *mark.times]

    def _show(self, mark: Mark) -> None:
        self._session.timeline.selection = mark.times[0], mark.times[-1]
        self._session.timeline.move_cursor(mark.times[LANDMARKS.index("MAXC")])

    def _rename(self) -> None:
        if self.table.current:
            marking.rename(self, self._session, self.table.current)

    def _delete(self) -> None:
        if self.table.current:
            marking.swap(self._session, self.table.current, None)
