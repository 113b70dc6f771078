"""A corpus as the neural encoder hears it."""

from artviz.base.progress import Progress, share, tracked
from artviz.features.heard import Heard, hear
from artviz.speaker.cache import Arrays, cached
from artviz.speaker.frames import usable_audio
from artviz.speaker.speaker import Speaker


def corpus_states(speaker: Speaker, progress: Progress) -> list[Heard]:
    """One for each of `frames.names`.

    Each is cached by its samples, so cancelled work resumes, and a changed file costs only itself.
    """
    corpus, frames = speaker.corpus, speaker.frames(progress)
    task = f"Encoding {corpus.name}"

    def load(index: int, name: str) -> Heard:
        part = share(progress, task, index, len(frames.names))

        def encode() -> Arrays:
            return hear(usable_audio(corpus.load(name, labelled=False)), part)._asdict()

        return Heard(**cached("heard", frames.recording(name), encode, part))

    def gather() -> list[Heard]:
        return [load(*each) for each in enumerate(tracked(frames.names, task, progress))]

    return speaker.remember("heard", None, gather)
