"""A corpus as the neural encoder hears it."""

from functools import partial

import numpy as np

from artviz.base.progress import Progress, tracked
from artviz.base.signals import Array
from artviz.data.audio import Audio
from artviz.features.encoder import LAYERS, hidden_states
from artviz.speaker.cache import Arrays, cached
from artviz.speaker.frames import usable_audio
from artviz.speaker.speaker import Speaker


def states_of(audio: Audio, progress: Progress) -> Array:
    """The mean of the encoder's layers at 50 Hz, float16, shape (states, 768)."""
    blocks = hidden_states(audio, progress)
    return np.concatenate(
        [
            each.reshape(len(each), len(LAYERS), -1).mean(axis=1).astype(np.float16)
            for each in blocks
        ]
    )


def corpus_states(speaker: Speaker, progress: Progress) -> list[Array]:
    """`states_of` each of `frames.names`. Each is cached alone, so the work resumes."""
    corpus, frames = speaker.corpus, speaker.frames(progress)

    def encode(name: str) -> Arrays:
        return {"states": states_of(usable_audio(corpus.load(name)), lambda *_: None)}

    def gather() -> list[Array]:
        return [
            cached("states", f"mean135-{frames.recording(name)}", partial(encode, name))["states"]
            for name in tracked(frames.names, f"Encoding {corpus.name}", progress)
        ]

    return speaker.remember("states", None, gather)
