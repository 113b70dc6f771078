"""Starting the window."""

import gc
import signal
import sys
from pathlib import Path

from PySide6.QtCore import QTimer
from PySide6.QtGui import QIcon
from PySide6.QtWidgets import QApplication

from artviz.base.folders import RESOURCES
from artviz.gui.window import Window


def run(arguments: list[str]) -> int:
    application = QApplication(["artviz"])
    window = launch(Path(arguments[0]) if arguments else None)
    sys.excepthook = lambda kind, error, trace: window.session.jobs.failed.emit(error)
    signal.signal(signal.SIGINT, signal.SIG_DFL)  # The autosave covers Ctrl+C as it does a kill.
    _collect_garbage_here(application)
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


def _collect_garbage_here(application: QApplication) -> None:
    """Left to itself, Python would now and then destroy a widget on a worker's thread."""
    gc.disable()
    gc.freeze()  # What is alive now stays so, and need not be searched.
    timer = QTimer(application, interval=2000)
    timer.timeout.connect(lambda: gc.collect(2 if gc.get_count()[2] > 10 else 1))
    timer.start()
