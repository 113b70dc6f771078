"""Controls that leave the wheel alone: scrolling past a setting must not change it."""

from PySide6.QtCore import QLocale
from PySide6.QtGui import QValidator, QWheelEvent
from PySide6.QtWidgets import QComboBox, QDoubleSpinBox, QSlider


class _Unscrolled:
    def wheelEvent(self, event: QWheelEvent) -> None:
        event.ignore()


class ComboBox(_Unscrolled, QComboBox):
    pass


class Slider(_Unscrolled, QSlider):
    pass


class SpinBox(_Unscrolled, QDoubleSpinBox):
    """Shows a decimal point, like every number in the window, and takes a comma for one."""

    def __init__(self) -> None:
        super().__init__()
        self.setLocale(QLocale.c())

    def validate(self, text: str, position: int) -> tuple[QValidator.State, str, int]:
        return super().validate(text.replace(",", "."), position)
