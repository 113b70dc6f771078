"""Every token of a word or sound in the corpus: listed, overlaid and measured."""

from functools import partial

import numpy as np
import pyqtgraph as pg
from PySide6.QtWidgets import QLineEdit, QSizePolicy

from artviz.analysis.tokens import AIMS, Measurement, Token
from artviz.data import palette
from artviz.data.landmarks import Mark
from artviz.data.settings import Settings
from artviz.gui.flows.exporting import Exporting
from artviz.gui.model import token_search
from artviz.gui.model.scene import Scene
from artviz.gui.model.stage import Stage
from artviz.gui.panels.marks import HEADINGS, figures
from artviz.gui.theme import faded
from artviz.gui.widgets.chart import Chart
from artviz.gui.widgets.form import Form, button, column, combo, label, row
from artviz.gui.widgets.table import Table
from artviz.kinematics.signals import describe

_MOST_DRAWN = 150


class TokenPanel(Form):
    def __init__(self, scene: Scene, exporting: Exporting) -> None:
        super().__init__()
        self._scene, self._session, self._exporting = scene, scene.session, exporting
        self._tokens: Stage[list[Token]] = scene.results.add_stage()
        self._measured: Stage[token_search.Measured] = scene.results.add_stage()
        self._asked = ""
        self._shown: object = None
        self.query = QLineEdit(placeholderText="A word, or phones: /t/ or /s t/")
        self.query.setToolTip(
            "Phones go between slashes, in IPA or the corpus's labels. Press Enter."
        )
        self.query.returnPressed.connect(self._search)
        self.signal = combo(
            "What is overlaid and measured. A speed measures its sensor in the plane."
        )
        self.signal.setMinimumContentsLength(12)
        self.signal.view().setMinimumWidth(16 * self.fontMetrics().height())
        self.source = combo("The corpus's own EMA, or estimates from its sound.")
        self.source.addItems(["Recorded", "Estimated"])
        self.aim = combo("Which gesture of each token is measured.")
        self.aim.addItems(["At the middle", "At the highest", "At the lowest"])
        self.aim.setMinimumContentsLength(10)
        for box in (self.signal, self.source, self.aim):
            box.activated.connect(self.refresh)
        self.table = Table(
            {"Utterance": 0, "Token": 0, "Start, s": 2, **HEADINGS, "Problem": 0},
            "Click a row, or use the arrow keys, to step through the tokens.",
        )
        self.table.picked.connect(self._go)
        tip = "Every token, stretched to one length, with their mean and standard deviation."
        self.chart = Chart("Time (0 and 1 are the token's ends)", "mm", tip)
        self.summary = label()
        self.summary.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        self.export = button("Export…", "All measurements, as a tidy table for R.", self._export)
        steps = [
            button(text, f"Show the {text.lower()} token.", partial(self.table.step, by))
            for text, by in (("Previous", -1), ("Next", 1))
        ]
        foot = row(self.summary, *steps, self.export)
        foot.setStretch(0, 1)
        body = row(column(self.table, foot), self.chart)
        body.setStretch(0, 3)
        body.setStretch(1, 2)
        self.setLayout(column(row(self.query, self.signal, self.aim, self.source), body, margin=4))

    @property
    def mark(self) -> Mark | None:
        """Of the chosen token, while its utterance is on screen."""
        chosen = self.table.current if self.isVisible() else None
        if not chosen or self._measured.value is not self._shown:
            return None
        here = self._session.corpus_key(chosen.token.hit.utterance) == self._session.key
        return chosen.mark if here else None

    @property
    def _settings(self) -> Settings | None:
        return self._session.settings_for(other_voice=False) if self.source.currentIndex() else None

    def refresh(self) -> None:
        session, speaker = self._session, self._session.speaker
        if not speaker:
            return
        self._offer_signals()
        prefix, edits = session.corpus_key(""), session.document.workspace.edits
        corrected = {
            k.removeprefix(prefix): e.phones
            for k, e in edits.items()
            if e.phones and k.startswith(prefix)
        }
        self._tokens.follow(
            speaker if self._asked else None,
            partial(token_search.find, self._asked, corrected, self._settings),
            given=(self._asked, corrected, self._settings),
            ready=self.isVisible(),
        )
        signal, aim = self.signal.currentData(), AIMS[self.aim.currentIndex()]
        self._measured.follow(
            (self._tokens.value or None) if signal else None,
            partial(token_search.measure, speaker, signal, aim),
            given=(signal, aim),
        )
        self.summary.setText(self._tokens.problem or self._measured.problem or self._count())
        self.summary.setToolTip(self.summary.text())
        self.export.setEnabled(self._measured.value is not None)
        if self._measured.value is not self._shown:
            self._shown = self._measured.value
            self._show(self._measured.value)

    def _search(self) -> None:
        self._asked = self.query.text().strip()
        self._tokens.retry()
        self.refresh()

    def _offer_signals(self) -> None:
        names = [signal.name for signal in self._scene.signals()] if self.isVisible() else []
        if names and names != [self.signal.itemData(n) for n in range(self.signal.count())]:
            chosen = self.signal.currentData() or "tt_y"
            self.signal.clear()
            for name in names:
                self.signal.addItem(describe(name).title, name)
            self.signal.setCurrentIndex(max(self.signal.findData(chosen), 0))

    def _count(self) -> str:
        found = self._measured.value
        if found:
            return f"{len(found.rows)} tokens, {sum(not r.problem for r in found.rows)} measured"
        if self._tokens.value == []:
            return (
                "No token."
                if "/" in self._asked
                else f"No such word. For phones, type /{self._asked}/."
            )
        return "Searching…" if self._asked else ""

    def _show(self, found: token_search.Measured | None) -> None:
        self.table.fill(
            [
                (
                    each,
                    (
                        each.token.hit.utterance,
                        each.token.hit.label,
                        each.token.hit.start,
                        *figures(each),
                        each.problem,
                    ),
                )
                for each in (found.rows if found else ())
            ]
        )
        chart = self.chart
        chart.clear()
        if not (found and (laid := found.overlay)):
            return
        signal = describe(self.signal.currentData())
        chart.setLabel("left", f"{signal.title}, {signal.unit}")
        ink = palette.ESTIMATED if self._settings else chart.ink
        some = laid.tokens[:: len(laid.tokens) // _MOST_DRAWN + 1]
        apart = np.pad(some, ((0, 0), (0, 1)), constant_values=np.nan).ravel()
        times = np.resize(np.append(laid.times, laid.times[-1]), len(apart))
        chart.plot(times, apart, pen=pg.mkPen(faded(chart.grey, 0.3)), connect="finite")
        known = np.isfinite(laid.sd)
        edges = (
            pg.PlotCurveItem(laid.times[known], (laid.mean + side * laid.sd)[known])
            for side in (-1, 1)
        )
        chart.addItem(pg.FillBetweenItem(*edges, brush=faded(palette.MMSE, 0.4)))
        chart.plot(laid.times, laid.mean, pen=pg.mkPen(ink, width=3), connect="finite")
        for end in (0, 1):
            chart.addItem(pg.InfiniteLine(end, pen=pg.mkPen(chart.grey)))

    def _go(self, found: Measurement) -> None:
        hit = found.token.hit
        cursor = found.mark.times[3] if found.mark else (hit.start + hit.end) / 2
        self._session.show(
            self._session.corpus_key(hit.utterance),
            {"selection": (hit.start, hit.end), "cursor": cursor},
        )

    def _export(self) -> None:
        if found := self._measured.value:
            facts = {"query": self._asked, "aim": AIMS[self.aim.currentIndex()]}
            self._exporting.tokens(found.rows, self._settings, facts)
