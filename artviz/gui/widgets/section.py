"""A group of controls under a heading that folds it away."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QFont
from PySide6.QtWidgets import QFormLayout, QLayout, QToolButton, QWidget

from artviz.gui.widgets.form import column
from artviz.gui.widgets.properties import configured


class Section(QWidget):
    def __init__(self, title: str, unfolded: bool = True) -> None:
        super().__init__()
        self._title, self._body = title, QWidget()
        self.heading = configured(
            QToolButton(), autoRaise=True, toolTip="Show or hide these controls."
        )
        bold = QFont()
        bold.setBold(True)
        self.heading.setFont(bold)
        self.heading.clicked.connect(lambda: self.unfold(self._body.isHidden()))
        self._form = QFormLayout(self._body)
        self._form.setContentsMargins(8, 0, 4, 2)
        self._form.setVerticalSpacing(3)
        self._form.setLabelAlignment(Qt.AlignmentFlag.AlignLeft)
        self._form.setFieldGrowthPolicy(QFormLayout.FieldGrowthPolicy.AllNonFixedFieldsGrow)
        layout = column(self.heading, self._body)
        layout.setSpacing(0)
        self.setLayout(layout)
        self.unfold(unfolded)

    def add(self, control: QWidget | QLayout, name: str = "") -> None:
        if name and isinstance(control, QWidget):
            self._form.addRow(name, control)
            self._form.labelForField(control).setToolTip(control.toolTip())
        else:
            self._form.addRow(control)

    def unfold(self, unfolded: bool) -> None:
        self._body.setVisible(unfolded)
        self.heading.setText(f"{'▾' if unfolded else '▸'} {self._title}")
