"""Why this estimate? The training frames that it was made from."""

from collections import Counter

import numpy as np

from artviz.analysis.analysis import Analysis
from artviz.analysis.inverter import Neighbour
from artviz.analysis.overlay import shift_onto
from artviz.base.progress import Progress
from artviz.data.audio import FRAME_RATE
from artviz.data.tracks import Tracks
from artviz.gui.model.scene import Scene
from artviz.gui.model.stage import Stage
from artviz.gui.model.transport import Transport
from artviz.gui.widgets.form import Form, button, column, label, row
from artviz.gui.widgets.table import Table
from artviz.speaker.frames import usable_audio

_HEARD_SECONDS = 0.15  # To either side.


class NeighbourPanel(Form):
    def __init__(self, scene: Scene, transport: Transport) -> None:
        super().__init__()
        self._results, self._session, self._transport = scene.results, scene.session, transport
        self._stage: Stage[tuple[list[Neighbour], Tracks]] = self._results.add_stage()
        self._listed: object = None
        self.summary = label(wrap=True)
        headings = {
            "Rank": 0,
            "Phone": 0,
            "Utterance": 0,
            "Time, s": 2,
            "Distance": 2,
            "Sentence": 0,
        }
        self.table = Table(
            headings, "The most similar moments of the corpus. Double-click to hear one."
        )
        self.table.activated.connect(self._hear)
        hear = button("Hear", "Play the sound around the chosen neighbour.", self._hear)
        self.jump = button("Go there", "Show the chosen neighbour's utterance.", self._jump)
        top = row(self.summary, hear, self.jump)
        top.setStretch(0, 1)
        self.setLayout(column(top, self.table, margin=4))
        self._session.timeline.cursor_changed.connect(self._follow)

    @property
    def cloud(self) -> Tracks | None:
        return self._stage.value[1] if self._stage.value else None

    def refresh(self) -> None:
        self._follow()
        neighbours = self._stage.value[0] if self._stage.value else []
        if self._stage.value is not self._listed and self._session.speaker:
            self._listed, entry = self._stage.value, self._session.speaker.corpus.entry
            self.table.fill(
                [
                    (n, (rank, n.phone, n.utterance, n.time, n.distance, entry(n.utterance).prompt))
                    for rank, n in enumerate(neighbours, 1)
                ]
            )
        phones = Counter(each.phone or "pause or unlabelled" for each in neighbours).most_common(6)
        total = len(neighbours)
        shares = ", ".join(f"{phone} {n / total:.0%}" for phone, n in phones if n >= total / 100)
        found = f"The neighbours ({total}), dotted in the side view, come from: {shares}."
        mixture = self._session.settings.method == "gmm"
        none = "The mixture uses no neighbours." if mixture else self._stage.problem
        self.summary.setText(found if neighbours else none)

    def _follow(self) -> None:
        settings, estimate = self._session.settings, self._results.estimate.value
        time = round(self._session.timeline.cursor * FRAME_RATE) / FRAME_RATE

        def work(analysis: Analysis, progress: Progress) -> tuple[list[Neighbour], Tracks]:
            assert estimate
            found = analysis.inverter.neighbours(settings, time, progress)
            positions = np.array([each.position for each in found])
            if not estimate.own_voice:
                positions += shift_onto(estimate.tracks, analysis.utterance.ema)
            return found, Tracks(positions, estimate.tracks.channels, FRAME_RATE)

        wanted = (
            self.isVisible() and estimate and settings.method != "gmm" and not self._results.paused
        )
        analysis = self._results.analysis if wanted else None
        self._stage.follow(analysis, work, tuning=(time, estimate), basis=analysis)

    def _hear(self) -> None:
        chosen, speaker = self.table.current, self._session.speaker
        if chosen and speaker:
            stretch = max(chosen.time - _HEARD_SECONDS, 0), chosen.time + _HEARD_SECONDS
            self._session.jobs.run(
                lambda progress: usable_audio(speaker.corpus.load(chosen.utterance)),
                lambda audio: self._transport.play_aside(audio, *stretch),
            )

    def _jump(self) -> None:
        if chosen := self.table.current:
            self._session.show(self._session.corpus_key(chosen.utterance), {"cursor": chosen.time})
