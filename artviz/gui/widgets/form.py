"""Panels whose controls mirror the model: each is given a way to read it and a way to set it."""

from collections.abc import Callable, Mapping
from typing import Any

from PySide6.QtCore import QSignalBlocker, Qt
from PySide6.QtWidgets import (
    QBoxLayout,
    QCheckBox,
    QComboBox,
    QHBoxLayout,
    QLabel,
    QLayout,
    QPushButton,
    QVBoxLayout,
    QWidget,
)

from artviz.gui.widgets.properties import configured
from artviz.gui.widgets.slider import NumberSlider
from artviz.gui.widgets.unscrolled import ComboBox

Link = tuple[Callable[[], Any], Callable[[Any], object]]


class Form(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self._mirrors: list[Callable[[], object]] = []

    def refresh(self) -> None:
        for mirror in self._mirrors:
            mirror()

    def mirror(self, update: Callable[[], object]) -> None:
        self._mirrors.append(update)

    def check(self, text: str, tip: str, link: Link) -> QCheckBox:
        box = configured(QCheckBox(text), toolTip=tip, focusPolicy=Qt.FocusPolicy.TabFocus)
        box.clicked.connect(lambda: link[1](box.isChecked()))
        self.mirror(lambda: box.setChecked(link[0]()))
        return box

    def choice(self, texts: Mapping[Any, str], tip: str, link: Link) -> QComboBox:
        values, box = list(texts), combo(tip)
        box.addItems(list(texts.values()))
        box.activated.connect(lambda index: link[1](values[index]))
        self.mirror(lambda: box.setCurrentIndex(values.index(link[0]())))
        return box

    def number(self, slider: NumberSlider, tip: str, link: Link) -> NumberSlider:
        def update() -> None:
            with QSignalBlocker(slider):
                slider.set_value(link[0]())

        slider.setToolTip(tip)
        slider.changed.connect(link[1])
        self.mirror(update)
        return slider


def combo(tip: str) -> QComboBox:
    box = configured(ComboBox(), toolTip=tip, focusPolicy=Qt.FocusPolicy.TabFocus)
    box.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
    box.setMinimumContentsLength(8)
    return box


def button(text: str, tip: str, act: Callable[[], object]) -> QPushButton:
    pushed = configured(QPushButton(text), toolTip=tip, focusPolicy=Qt.FocusPolicy.TabFocus)
    pushed.clicked.connect(lambda: act())
    return pushed


def label(text: str = "", wrap: bool = False) -> QLabel:
    """Never takes a prompt or a file's name for markup."""
    return QLabel(text, textFormat=Qt.TextFormat.PlainText, wordWrap=wrap)


def row(*parts: QWidget | QLayout | None, margin: int = 0) -> QBoxLayout:
    """Side by side. None is a space that stretches."""
    return _filled(QHBoxLayout(), parts, margin)


def column(*parts: QWidget | QLayout | None, margin: int = 0) -> QBoxLayout:
    return _filled(QVBoxLayout(), parts, margin)


def _filled(
    layout: QBoxLayout, parts: tuple[QWidget | QLayout | None, ...], margin: int
) -> QBoxLayout:
    layout.setContentsMargins(margin, margin, margin, margin)
    layout.setSpacing(5)
    for part in parts:
        if part is None:
            layout.addStretch()
        elif isinstance(part, QWidget):
            layout.addWidget(part)
        else:
            layout.addLayout(part)
    return layout
