"""Under the score: how it is made, and hearing it."""

from collections.abc import Mapping

from PySide6.QtGui import QAction
from PySide6.QtWidgets import QSizePolicy, QToolButton

from artviz.gui.model.options import FITS
from artviz.gui.model.results import Results
from artviz.gui.widgets.form import Form, label, row

_TIP = (
    "Fitting adjusts the gestures until VocalTractLab's mouth follows the curves.\n"
    "A score fitted to the recorded EMA has seen the answer: do not report its r as a result."
)


class ScoreBar(Form):
    def __init__(self, results: Results, actions: Mapping[str, QAction]) -> None:
        super().__init__()
        self._results, session = results, results.session
        self.fit = self.choice(
            FITS, _TIP, (lambda: session.options.fit, lambda fit: session.choose(fit=fit))
        )
        self.fit.setMinimumContentsLength(16)
        self.state = label()
        self.state.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        self._buttons = {
            n: QToolButton() for n in ("fit", "discard_score", "synthesise", "compare")
        }
        for name, each in self._buttons.items():
            each.setDefaultAction(actions[name])
        layout = row(self.fit, self.state, *self._buttons.values(), margin=4)
        layout.setStretch(1, 1)
        self.setLayout(layout)
        self.mirror(self._show_state)

    def _show_state(self) -> None:
        results = self._results
        for name in ("fit", "discard_score"):
            self._buttons[name].setVisible(self._buttons[name].isEnabled())
        if results.session.edits.score:
            state = "Your edited score: settings do not change it."
        elif results.fitted.value:
            state = (
                "Fitted."
                if results.session.options.fit == "estimated"
                else "Fitted to the recorded EMA."
            )
        else:
            state = (
                f"Unfitted; fitting{', then synthesising' * results.synthesising}…"
                if results.fitted.busy
                else f"Unfitted. {results.fitted.problem}"
            )
        self.state.setText(results.synthesis.problem or (state if results.score else ""))
        self.state.setToolTip(self.state.text())
