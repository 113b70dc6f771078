"""Whose recording it is, which decides what must be kept out of training."""

import re
from dataclasses import dataclass

from artviz.base.progress import Progress
from artviz.data.settings import Features
from artviz.data.utterance import Utterance
from artviz.formats.prompts import words_of
from artviz.speaker.speaker import Speaker

_SPEAKER_CODE = re.compile(r"[a-z]{3,4}\d")


@dataclass(frozen=True)
class Identity:
    own_voice: bool
    source: str | None = None
    """The corpus utterance that the recording is, or is a faithful copy of."""
    fold: int | None = None
    """The fold to hold out."""

    @property
    def features(self) -> Features:
        """The front end, unless one is chosen: MFCCs hold only for the corpus's own sound."""
        return "mfcc" if self.source else "neural"


def identify(utterance: Utterance, speaker: Speaker, progress: Progress) -> Identity:
    name, audio, frames = utterance.name, utterance.audio, speaker.frames(progress)
    if audio is not None:
        if frames.is_recording(name, audio):
            return Identity(True, name, speaker.fold_of(name))
        if copy := speaker.recognise(audio):
            source = copy.original if copy.faithful else None
            return Identity(True, source, speaker.fold_of(copy.original))
    # fsew0_461 is by fsew0. That it is called take_1, as the speaker's files are, proves nothing.
    entries = speaker.corpus.entries
    prefix = _prefix(entries[0].name)
    names_speaker = prefix == speaker.name.lower() or bool(_SPEAKER_CODE.fullmatch(prefix))
    own_voice = names_speaker and _prefix(name) == prefix
    words = words_of(utterance.prompt)
    takes = (
        entry.name
        for entry in entries
        if entry.name.lower() == name.lower() or (words and words_of(entry.prompt) == words)
    )
    take = next(takes, None) if own_voice else None
    return Identity(own_voice, fold=speaker.fold_of(take) if take else None)


def _prefix(name: str) -> str:
    prefix, _, number = name.lower().rpartition("_")
    return prefix if number.isdigit() else ""
