"""Telling whether a recording is one of the corpus's own, whatever its file is called."""

import numpy as np

from artviz.data.audio import Audio
from artviz.features.mfcc import mfcc
from artviz.speaker.frames import Frames

_PROBE_SECONDS = 1.5
_FEWEST_FRAMES = 30
_SHAPE = slice(1, 13)  # The coefficients that gain and a little noise leave alone.
_SAME = 0.2  # Copies mismatch by up to 0.1, and other takes of a sentence by 0.4 or more.


def source_of(audio: Audio, frames: Frames) -> str | None:
    """The utterance with the same samples, or failing that, with the same sound."""
    if audio.fingerprint in frames.fingerprints:
        return frames.names[frames.fingerprints.index(audio.fingerprint)]
    row, mismatch = _best_match(audio, frames)
    return frames.names[int(frames.locate(np.array(row))[0])] if mismatch < _SAME else None


def _best_match(audio: Audio, frames: Frames) -> tuple[int, float]:
    """The corpus frame that best fits the loudest part of `audio`, and the mismatch there.

    The mismatch is the squared difference of the cepstra as a share of their variance.
    """
    if audio.frames < _FEWEST_FRAMES:
        return 0, np.inf
    peak = int(audio.samples.argmax()) / audio.rate
    cepstra = mfcc(audio.between(peak - _PROBE_SECONDS / 2, peak + _PROBE_SECONDS / 2))
    # Only the louder half counts: pauses change with noise, and with silence added at the ends.
    loud = np.flatnonzero(cepstra[:, 0] >= np.median(cepstra[:, 0]))
    probe, offsets = cepstra[loud, _SHAPE], loud - loud[0]
    corpus = frames.cepstra[:, _SHAPE]
    places = len(corpus) - offsets[-1]
    if places < 1:
        return 0, np.inf
    # A few frames find the place, and all of them judge it.
    few = slice(None, None, max(1, len(probe) // 12))
    costs = np.einsum("nd,nd->n", corpus, corpus) - 2 * probe[few] @ corpus.T
    total = sum(cost[at : at + places] for cost, at in zip(costs, offsets[few], strict=True))
    rows = np.argmin(total) + offsets
    mismatch = np.square(corpus[rows] - probe).mean() / max(probe.var(axis=0).mean(), 1e-6)
    return int(rows[len(rows) // 2]), float(mismatch)
