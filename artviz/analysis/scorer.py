"""The gestural score of one utterance."""

from pathlib import Path

from artviz.analysis.decomposer import Decomposer
from artviz.analysis.inverter import Inverter
from artviz.analysis.shape_map import shape_map
from artviz.base.memo import Latest
from artviz.base.progress import Progress, silent
from artviz.data.score import Score
from artviz.data.settings import Settings
from artviz.data.tracks import Tracks
from artviz.features.acoustics import pitch
from artviz.gestures.plain import plain_score
from artviz.gestures.voice import voiced


class Scorer:
    """`shapes` is a table that overrides the stock shapes; by default, the user's own."""

    def __init__(self, inverter: Inverter, decomposer: Decomposer, shapes: Path | None = None):
        self._inverter, self._decomposer, self._shapes = inverter, decomposer, shapes
        self._pitch: Latest[Tracks] = Latest()

    def plain(self, settings: Settings, progress: Progress = silent) -> Score:
        """The paper's score, completed so that it speaks."""
        sabr, shapes = self._decomposer.sabr(settings, progress), shape_map(self._shapes)
        audio = self._inverter.utterance.audio
        contour = self._pitch.get(None, lambda: pitch(audio, progress))
        return voiced(plain_score(sabr, shapes, audio.duration), sabr, shapes, contour)

    def fitted(
        self, settings: Settings, progress: Progress = silent, to_measured: bool = False
    ) -> Score:
        return self.plain(settings, progress)
