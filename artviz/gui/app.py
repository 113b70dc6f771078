"""Starting the window."""

import os
import signal
import sys
from pathlib import Path

from pyqtgraph.util.garbage_collector import GarbageCollector
from PySide6.QtGui import QIcon
from PySide6.QtWidgets import QApplication

from artviz.base.folders import RESOURCES
from artviz.gui.window import Window


def run(arguments: list[str]) -> int:
    if sys.platform == "linux" and not {"DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM"} & set(
        os.environ
    ):
        print(
            "artviz: the window needs a display; the commands do not (see artviz --help)",
            file=sys.stderr,
        )
        return 1
    application = QApplication(["artviz"])
    window = launch(Path(arguments[0]) if arguments else None)
    sys.excepthook = lambda kind, error, trace: window.session.jobs.failed.emit(error)
    signal.signal(signal.SIGINT, signal.SIG_DFL)  # The autosave covers Ctrl+C as it does a kill.
    _collector = GarbageCollector(interval=5)  # Widgets must not be collected on a worker's thread.
    return application.exec()


def launch(path: Path | None = None) -> Window:
    """Show a window on `path`, or on the last speaker."""
    sys.setswitchinterval(0.0005)  # How long painting waits, at each call, for a busy worker.
    QApplication.setStyle("Fusion")
    QApplication.setDesktopFileName("artviz")
    window = Window()
    window.setWindowIcon(QIcon(str(RESOURCES / "icon.svg")))
    window.show()
    window.opening.start(path)
    return window
