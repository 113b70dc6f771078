"""The SABR weights of one utterance, with each stage kept until its settings change."""

from functools import cached_property

import numpy as np

from artviz.base.errors import ArtvizError
from artviz.base.memo import Latest
from artviz.base.progress import Progress, silent
from artviz.base.signals import Array
from artviz.data.phones import MANNERS
from artviz.data.sabr import Sabr
from artviz.data.settings import Settings
from artviz.data.tracks import Tracks
from artviz.data.utterance import Utterance
from artviz.features.envelope import envelope_mfcc
from artviz.features.pauses import find_speech, within
from artviz.sabr.anchors import unit
from artviz.sabr.keyframes import ema_keyframes, weight_keyframes
from artviz.sabr.weights import manner_filtered, manner_weights, sparse_weights, windowed_weights
from artviz.speaker.anchors import anchors_of
from artviz.speaker.corpus import Corpus
from artviz.speaker.speaker import Speaker


class Decomposer:
    def __init__(
        self, utterance: Utterance, speaker: Speaker, anchors_from: Corpus | None = None
    ) -> None:
        self.utterance, self.speaker, self.anchors_from = utterance, speaker, anchors_from
        self._sabr = Latest[Sabr]()

    def sabr(self, settings: Settings, progress: Progress = silent) -> Sabr:
        key = settings.sparsity, settings.window_ms
        return self._sabr.get(key, lambda: self._compute(settings, progress))

    def ema_keyframes(self) -> Array | None:
        if self.utterance.ema is None:
            return None
        times = ema_keyframes(self.utterance.ema)
        return times[within(self._speech, times)]

    @cached_property
    def _speech(self) -> Array:
        audio = self.utterance.audio
        return find_speech(audio) if audio else np.array([[0, np.inf]])

    def _compute(self, settings: Settings, progress: Progress) -> Sabr:
        audio, speaker = self.utterance.audio, self.speaker
        if audio is None:
            raise ArtvizError(f"{self.utterance.name} has no audio to decompose.")
        name = speaker.recognise(audio, progress)
        names = (entry.name for entry in speaker.corpus.entries)
        fold = {each for each in names if name and speaker.fold_of(each) == speaker.fold_of(name)}
        found = anchors_of(speaker.corpus, "mfcc", speaker.excluded | fold, progress)
        times = np.arange(int(audio.duration * 1000) + 1) / 1000
        frames, spoken = envelope_mfcc(audio.speech, times, progress), within(self._speech, times)
        mean = found.mean if name or not spoken.any() else frames[spoken].mean(axis=0)
        frames = unit(frames - mean) * spoken[:, None]
        raw = sparse_weights(frames, found.vectors, settings.sparsity, progress)
        windowed = windowed_weights(frames, found.vectors, raw, settings.window_ms // 2)
        manners = [anchor.manner for anchor in found.anchors]
        channels = manner_weights(windowed, manners)
        labels = tuple(anchor.name for anchor in found.anchors)
        stages = raw, windowed, manner_filtered(windowed, manners, channels)
        a, b, c = (Tracks(each, labels, 1000, origin="estimated") for each in stages)
        summed = Tracks(channels, MANNERS, 1000, origin="estimated")
        return Sabr(found.anchors, a, b, c, summed, weight_keyframes(c), self._speech)
