"""Setting several of a widget's properties at once."""

from typing import TypeVar

from PySide6.QtCore import QObject

T = TypeVar("T", bound=QObject)


def configured(widget: T, **properties: object) -> T:
    """As Qt's constructors allow, but their type stubs do not for inherited properties."""
    for name, value in properties.items():
        getattr(widget, f"set{name[0].upper()}{name[1:]}")(value)
    return widget
