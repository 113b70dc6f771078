"""A corpus's SABR anchors."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass

import numpy as np

from artviz.base.errors import EXPECTED, ArtvizError
from artviz.base.progress import Progress, silent, tracked
from artviz.base.signals import Array
from artviz.data.audio import Audio
from artviz.data.phones import MANNERS
from artviz.data.sabr import Anchor
from artviz.data.settings import Features
from artviz.data.tiers import Tier
from artviz.features.envelope import envelope_mfcc
from artviz.features.pauses import find_speech, within
from artviz.sabr.anchors import Examples, choose_anchors, unit
from artviz.speaker.cache import Arrays, cached
from artviz.speaker.corpus import Corpus
from artviz.speaker.file_facts import digest_of
from artviz.speaker.labels import batches_of, model_labels, own_labels, share

_TASK = "Finding SABR anchors"
_MOST_BATCHES = 6


@dataclass(frozen=True, eq=False)
class AnchorSet:
    anchors: tuple[Anchor, ...]
    vectors: Array
    mean: Array


def anchors_of(
    corpus: Corpus, features: Features, left_out: frozenset[str], progress: Progress = silent
) -> AnchorSet:
    entry = f"draft-anchors-{features}-{digest_of(sorted(left_out))}"
    arrays = cached(corpus.fingerprint, entry, lambda: _fit(corpus, left_out, progress), progress)
    anchors = tuple(Anchor(*row) for row in arrays["anchors"].tolist())
    return AnchorSet(anchors, arrays["vectors"], arrays["mean"])


def _fit(corpus: Corpus, left_out: frozenset[str], progress: Progress) -> Arrays:
    batches, rows = batches_of(corpus)[:_MOST_BATCHES], []
    for done, names in enumerate(batches):
        report = share(progress, _TASK, done, len(batches))
        labels = {name: tier for name, tier in own_labels(corpus, names).items() if tier.alphabet}
        labels |= model_labels(corpus, [name for name in names if name not in labels], report)
        for name in tracked(labels.keys() - left_out, _TASK, report):
            with suppress(*EXPECTED):
                if audio := corpus.load(name).audio:
                    rows.append(_examples(audio, labels[name]))
    if not rows:
        raise ArtvizError(f"{corpus.name} has too little speech for SABR anchors.")
    frames, phones, places = map(np.concatenate, zip(*rows, strict=True))
    mean = frames.mean(axis=0)
    anchors, vectors = choose_anchors(Examples(unit(frames - mean), phones, places))
    names = np.array([(each.ipa, each.manner, each.part) for each in anchors])
    return {"anchors": names, "vectors": vectors, "mean": mean}


def _examples(audio: Audio, tier: Tier) -> Sequence[Array]:
    times, phones, places = [], [], []
    for each in tier.intervals:
        phone = tier.phone(each)
        if phone and phone.kind in MANNERS:
            for place in np.linspace(0.1, 0.9, 7) if phone.kind == "stop" else (0.35, 0.5, 0.65):
                times.append(each.start + place * (each.end - each.start))
                phones.append(phone.ipa)
                places.append(place)
    kept = within(find_speech(audio), np.array(times))
    at = np.array(times)[kept]
    return envelope_mfcc(audio.speech, at), np.array(phones, str)[kept], np.array(places)[kept]
