"""The list of keys, made from the table of commands."""

from collections.abc import Iterable
from html import escape

from PySide6.QtGui import QAction, QKeySequence
from PySide6.QtWidgets import QTextBrowser, QWidget

from artviz.gui.dialogs.base import Dialog
from artviz.gui.widgets.properties import configured

_IN_THE_LANES = {
    "Tab": "Play or stop, as in Praat",
    "Left, Right": "Move the cursor; with Shift, select; with Alt, in small steps",
    "Up, Down": "Go to another lane",
    "Enter": "Mark the gesture, or change the phone or gesture, at the cursor",
    "Delete": "Delete it",
    "Menu key": "All that can be done at the cursor",
    "Ctrl + wheel": "Zoom",
    "Shift + wheel": "Move along the recording",
}


class KeysDialog(Dialog):
    def __init__(self, parent: QWidget, actions: Iterable[QAction]) -> None:
        super().__init__(parent)
        native = QKeySequence.SequenceFormat.NativeText
        anywhere = {
            action.shortcut().toString(native): action.iconText()
            for action in actions
            if not action.shortcut().isEmpty()
        }
        text = configured(QTextBrowser(), tabChangesFocus=True)
        text.setHtml(_table("In the lanes", _IN_THE_LANES) + _table("Anywhere", anywhere))
        self.lay_out("Keys", text)
        self.resize(560, 620)


def _table(title: str, keys: dict[str, str]) -> str:
    rows = (
        f"<tr><td width=130><b>{escape(k)}</b></td><td>{escape(v)}</td></tr>"
        for k, v in keys.items()
    )
    return f"<h3>{title}</h3><table cellspacing=3>{''.join(rows)}</table>"
