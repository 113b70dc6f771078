"""Marking, naming and deleting the landmarks of gestures."""

from dataclasses import replace

from PySide6.QtWidgets import QInputDialog, QWidget

from artviz.base.errors import ArtvizError
from artviz.data.landmarks import Mark
from artviz.gui.model.scene import Scene
from artviz.gui.model.session import Session
from artviz.kinematics.landmarks import find_mark


def add(scene: Scene, signal: str, time: float) -> None:
    """Mark the gesture at `time`, on the estimate if that is chosen or is all there is."""
    session = scene.session
    tracks = scene.tracks(session.options.mark_estimated) or scene.tracks(estimated=True)
    if tracks is None or scene.microphone.active:
        session.told.emit("There is no movement to mark yet.")
        return
    try:
        mark = find_mark(tracks, signal, time, scene.palate)
    except ArtvizError as error:
        session.told.emit(str(error))
        return
    if mark not in (replace(each, name="") for each in session.edits.marks):
        phones = scene.results.phones
        phone = phones.at(mark.times[3]) if phones else None
        named = replace(mark, name=phones.ipa(phone) if phones and phone else "")
        session.edit(marks=tuple(sorted((*session.edits.marks, named), key=lambda m: m.times)))


def swap(session: Session, old: Mark, new: Mark | None) -> None:
    marks = (new if each == old else each for each in session.edits.marks)
    session.edit(marks=tuple(each for each in marks if each))


def rename(parent: QWidget, session: Session, mark: Mark) -> None:
    name, accepted = QInputDialog.getText(parent, "Name the gesture", "Name:", text=mark.name)
    if accepted:
        swap(session, mark, replace(mark, name=name))
