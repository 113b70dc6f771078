"""Small commands that need no module of their own."""

from dataclasses import replace
from pathlib import Path

from PySide6.QtCore import QUrl
from PySide6.QtGui import QAction, QDesktopServices
from PySide6.QtWidgets import QMessageBox, QWidget

from artviz.analysis.shape_map import own_table
from artviz.base.folders import data_folder
from artviz.base.version import __version__
from artviz.data import palette
from artviz.data.settings import Settings
from artviz.data.workspace import Edits
from artviz.gui.dialogs import ask
from artviz.gui.dialogs.help import KeysDialog
from artviz.gui.model.results import Results

_ABOUT = f"""<h3>artviz {__version__}</h3>
<p>How the tongue, lips and jaw move, from sound alone.</p>
<p>It implements acoustic-to-articulatory inversion by local regression, and gestural scores from
SABR. Synthesis is VocalTractLab's; pitch and formants are Praat's.</p>
<p>Free software under the GNU General Public License, version 3 or later. No warranty.</p>"""


class Errands:
    def __init__(self, window: QWidget, results: Results) -> None:
        self._window, self._results, self._session = window, results, results.session

    @property
    def pin(self) -> Settings:
        """The settings of the estimate on screen, as a pin keeps them."""
        estimate, settings = self._results.estimate.value, self._session.settings.for_inversion()
        return replace(settings, features=estimate.features) if estimate else settings

    def toggle_pin(self) -> None:
        """A new pin pushes out the oldest once the colours are used up."""
        pins, pin = self._session.options.pins, self.pin
        others = tuple(each for each in pins if each != pin)
        self._session.choose(pins=others if pin in pins else (*others, pin)[-len(palette.PINNED) :])

    def toggle_excluded(self) -> None:
        session = self._session
        if session.speaker:
            session.exclude(session.name, session.name not in session.speaker.excluded)

    def remove_recording(self) -> None:
        session, text = self._session, f"Remove {self._session.name} and your edits of it?"
        if session.edits == Edits() or ask.question(self._window, text) == ask.Button.Yes:
            session.document.remove_recording(session.key)

    def show_takes(self) -> None:
        folder = data_folder() / "recordings"
        folder.mkdir(parents=True, exist_ok=True)
        self._show(folder)

    def edit_shapes(self) -> None:
        self._show(own_table())

    def keys(self) -> None:
        KeysDialog(self._window, self._window.findChildren(QAction)).ask()

    def about(self) -> None:
        QMessageBox.about(self._window, "About artviz", _ABOUT)

    def _show(self, path: Path) -> None:
        self._session.told.emit(str(path))
        QDesktopServices.openUrl(QUrl.fromLocalFile(path))
