"""Qt's actions and menus, made from the table of commands."""

from collections.abc import Callable, Mapping
from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtGui import QAction, QKeySequence
from PySide6.QtWidgets import QMenu

from artviz.gui.commands.command import Command
from artviz.gui.commands.files import export_menu, file_menu
from artviz.gui.commands.speech import analysis_menu, sound_menu
from artviz.gui.commands.views import edit_menu, help_menu, view_menu

if TYPE_CHECKING:
    from artviz.gui.window import Window

_MENUS = {
    "&File": file_menu,
    "&Edit": edit_menu,
    "&View": view_menu,
    "&Sound": sound_menu,
    "&Analysis": analysis_menu,
    "E&xport": export_menu,
    "&Help": help_menu,
}


class Actions(dict[str, QAction]):
    def __init__(
        self,
        window: "Window",
        fillers: Mapping[str, Callable[[QMenu], None]],
    ) -> None:
        super().__init__()
        self._window = window
        self._commands: list[Command] = []
        self.menus: dict[str, QMenu] = {}
        for title, items in _MENUS.items():
            menu = self.menus[title] = QMenu(title, window)
            window.menuBar().addMenu(menu)
            menu.setToolTipsVisible(True)
            for item in items(window):
                if item is None:
                    menu.addSeparator()
                elif isinstance(item, str):
                    submenu = self.menus[item] = QMenu(item, menu)
                    menu.addMenu(submenu)
                    submenu.aboutToShow.connect(partial(_refill, submenu, fillers[item]))
                else:
                    menu.addAction(self._action(item))

    def refresh(self) -> None:
        for command in self._commands:
            if command.enabled:
                self[command.name].setEnabled(bool(command.enabled()))
            if command.checked:
                self[command.name].setChecked(bool(command.checked()))

    def _action(self, command: Command) -> QAction:
        def run() -> None:
            command.run()
            self.refresh()  # Qt has flipped the tick, whatever the command did.

        action = QAction(
            command.text, self._window, toolTip=command.tip, checkable=bool(command.checked)
        )
        action.setShortcuts(QKeySequence.listFromString(command.keys) if command.keys else [])
        action.setMenuRole(QAction.MenuRole.NoRole)
        action.triggered.connect(run)
        self._commands.append(command)
        self[command.name] = action
        return action


def _refill(menu: QMenu, fill: Callable[[QMenu], None]) -> None:
    menu.clear()
    fill(menu)
