"""The phone tier, which is corrected by dragging and typing."""

from PySide6.QtWidgets import QInputDialog

from artviz.data.tiers import SHORTEST, Tier
from artviz.gui.lanes.pointing import Choice, Drag
from artviz.gui.lanes.strip import StripLane
from artviz.gui.model.scene import Scene

_TIP = (
    "The speech sounds. Click one to select it, drag a boundary to move it,\n"
    "double-click to type another label, and right-click to split or delete."
)


class PhoneLane(StripLane):
    LINES = 1.55

    def __init__(self, scene: Scene) -> None:
        super().__init__(scene, _TIP)
        self._boundaries: list[float] = []

    @property
    def _tier(self) -> Tier:
        return self.scene.results.phones or Tier("phones", (), "ipa")

    def prepare(self) -> None:
        super().prepare()
        self._boundaries = self._tier.boundaries()

    def handles(self) -> list[float]:
        return self._boundaries

    def take_hold(self, handle: int) -> Drag:
        tier, boundary = self._tier, self._boundaries[handle]
        return lambda time, going_on: self.session.edit(going_on, phones=tier.moved(boundary, time))

    def activate(self, time: float) -> None:
        interval, selection = self._tier.at(time), self.timeline.selection
        if interval:
            shown = self._tier.ipa(interval) if self.session.options.ipa else interval.label
            self._type(interval.start, interval.end, shown)
        elif selection:
            self._type(*selection, "")
        else:
            self.scene.results.ask("labels")

    def remove(self, time: float) -> None:
        if interval := self._tier.at(time):
            self.session.edit(phones=self._tier.without(interval))

    def choices(self, time: float) -> list[Choice]:
        choices: list[Choice] = []
        if interval := self._tier.at(time):
            choices.append(("Change this label…", lambda: self.activate(time)))
            if interval.start + SHORTEST < time < interval.end - SHORTEST:
                choices.append(
                    ("Start a new phone here…", lambda: self._type(time, interval.end, ""))
                )
            choices.append(("Delete this phone", lambda: self.remove(time)))
        if selection := self.timeline.selection:
            choices.append(("Label the selection…", lambda: self._type(*selection, "")))
        if self.session.edits.phones:
            choices.append(("Discard my corrections", lambda: self.session.edit(phones=None)))
        return choices

    def _type(self, start: float, end: float, old: str) -> None:
        tier = self._tier
        spellings = {"mocha": "IPA or MOCHA's labels", "arpabet": "IPA or ARPAbet"}
        question = f"Label, in {spellings.get(tier.alphabet or '', 'IPA')}:"
        label, accepted = QInputDialog.getText(self, "Label a phone", question, text=old)
        if accepted and (label != old or not old):
            self.session.edit(phones=tier.with_interval(start, end, label.strip()))
