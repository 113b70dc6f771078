"""A corpus's phones: its own labels, or a model's where it has none."""

from collections.abc import Sequence
from contextlib import suppress

import numpy as np

from artviz.base.errors import EXPECTED
from artviz.base.progress import Progress, silent
from artviz.data.tiers import Interval, Tier
from artviz.features.labeller import TASK, label_prompted
from artviz.speaker.cache import Arrays, cached
from artviz.speaker.corpus import Corpus
from artviz.speaker.file_facts import digest_of

_BATCH = 24


def labels_of(corpus: Corpus, progress: Progress = silent) -> dict[str, Tier]:
    """The phones of every utterance that can be read and has speech."""
    labels, batches = {}, batches_of(corpus)
    for done, names in enumerate(batches):
        report = share(progress, TASK, done, len(batches))
        report(TASK, 0)
        own = own_labels(corpus, names)
        labels |= own | model_labels(corpus, [name for name in names if name not in own], report)
    return {entry.name: labels[entry.name] for entry in corpus.entries if entry.name in labels}


def batches_of(corpus: Corpus) -> list[list[str]]:
    """The utterances in batches that each span the session. Cancelled work resumes by batch."""
    names = [entry.name for entry in corpus.entries]
    count = -(-len(names) // _BATCH)
    return [names[first::count] for first in range(count)]


def share(progress: Progress, task: str, done: int, count: int) -> Progress:
    """The progress of one of `count` equal parts of `task`."""
    return lambda _, fraction: progress(task, (done + fraction) / count)


def own_labels(corpus: Corpus, names: Sequence[str]) -> dict[str, Tier]:
    labels = {}
    for name in names:
        with suppress(*EXPECTED):  # Damaged labels are as good as none.
            phones, _ = corpus.labels(name)
            if phones and phones.intervals:
                labels[name] = phones
    return labels


def model_labels(corpus: Corpus, names: Sequence[str], progress: Progress) -> dict[str, Tier]:
    """Aligned to the prompts where these fit, and decoded otherwise."""
    if not names:
        return {}
    entry = f"labels-{digest_of(names)}"
    arrays = cached(corpus.fingerprint, entry, lambda: _label(corpus, names, progress), progress)
    intervals: dict[str, list[Interval]] = {}
    for name, *fields in zip(*(arrays[key].tolist() for key in _COLUMNS), strict=True):
        intervals.setdefault(name, []).append(Interval(*fields))
    return {
        name: Tier("phones", tuple(each), "arpabet", model_labelled=True)
        for name, each in intervals.items()
    }


_COLUMNS = ("utterances", "starts", "ends", "labels")


def _label(corpus: Corpus, names: Sequence[str], progress: Progress) -> Arrays:
    recordings = {}
    for name in names:
        progress(TASK, 0)
        with suppress(*EXPECTED):  # The speaker lists what is damaged.
            utterance = corpus.load(name)
            if utterance.audio:
                recordings[name] = utterance.audio, utterance.prompt
    tiers = label_prompted(list(recordings.values()), progress)
    rows = [
        (name, each.start, each.end, each.label)
        for name, (phones, _) in zip(recordings, tiers, strict=True)
        for each in phones.intervals
    ]
    return {key: np.array([row[column] for row in rows]) for column, key in enumerate(_COLUMNS)}
