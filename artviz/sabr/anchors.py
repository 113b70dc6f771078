"""Choosing a speaker's anchors from labelled frames."""

from dataclasses import dataclass

import numpy as np

from artviz.base.signals import Array
from artviz.data.phones import MANNERS, PHONES
from artviz.data.sabr import Anchor, Part

_PARTS: tuple[Part, ...] = ("closure", "release", "aspiration")
_MOST_CLUSTERED = 1000  # Frames of one stop: Ward's method costs their number squared.


@dataclass(frozen=True, eq=False)
class Examples:
    """Frames whose phone is known."""

    frames: Array
    phones: Array
    """IPA."""
    places: Array
    """How far through its phone each frame is, from 0 to 1."""


def unit(frames: Array) -> Array:
    """Rows of length 1, so that weights and sparsity mean the same for any features."""
    return frames / np.maximum(np.linalg.norm(frames, axis=1, keepdims=True), 1e-9)


def choose_anchors(examples: Examples) -> tuple[tuple[Anchor, ...], Array]:
    """The paper's Table 1: the anchors, and for each the example nearest its cluster's centre."""
    anchors, vectors = [], []
    for ipa, phone in PHONES.items():
        rows = np.flatnonzero(examples.phones == ipa)
        if phone.kind not in MANNERS or not len(rows):
            continue
        clusters: dict[Part, Array] = {"steady": rows}
        if phone.kind == "stop":
            clusters = dict(zip(_PARTS, _ward(examples, rows, 3 - phone.voiced), strict=False))
        for part, members in clusters.items():
            frames = examples.frames[members]
            anchors.append(Anchor(ipa, phone.kind, part))
            vectors.append(frames[np.argmax(frames @ frames.mean(axis=0))])
    return tuple(anchors), np.array(vectors, np.float32)


def _ward(examples: Examples, rows: Array, count: int) -> list[Array]:
    """`rows` in up to `count` clusters, in the order in which they come within the phone."""
    from scipy.cluster.hierarchy import fcluster, ward

    rows = rows[:: -(-len(rows) // _MOST_CLUSTERED)]
    if len(rows) < 2:
        return [rows]
    labels = fcluster(ward(examples.frames[rows]), count, "maxclust")
    clusters = [rows[labels == label] for label in np.unique(labels)]
    return sorted(clusters, key=lambda members: examples.places[members].mean())
