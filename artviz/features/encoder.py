"""The hidden states of wav2vec 2.0, for recordings of any length."""

import threading
from collections.abc import Iterator, Sequence
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from artviz.base.progress import Progress, silent
from artviz.base.signals import Array
from artviz.data.audio import ANALYSIS_RATE, Audio
from artviz.features import wav2vec2
from artviz.features.pauses import find_speech
from artviz.features.weights import weights_file

LAYERS = (1, 3, 5)
HOP, SPAN = 320, 400
"""State j comes from samples j * HOP to j * HOP + SPAN: it is centred on 0.0125 + j / 50 s."""

_WINDOW, _OVERLAP = 400, 100  # States that attend to each other; those shared with the next window.
_PIECE = 25  # States whose convolutions fit in the processor's cache.
_loading = threading.Lock()


class Encoder:
    """The network in three steps, so that a stream can take them as its samples arrive."""

    def __init__(self, path: Path, layers: Sequence[int] = LAYERS, threads: int = 0) -> None:
        from safetensors import safe_open

        with safe_open(path, "numpy") as file:

            def weights(name: str) -> Array:
                return file.get_tensor(f"wav2vec2.{name}")

            first = "feature_extractor.conv_layers.0"
            self._kernel = weights(f"{first}.conv.weight")[:, 0].T
            self._gain = weights(f"{first}.layer_norm.weight")
            self._offset = weights(f"{first}.layer_norm.bias")
            self._convolutions = _session(wav2vec2.convolutions(weights), threads)
            self._transformer = _session(wav2vec2.transformer(weights, layers), threads)

    def filters(self, moments: Array) -> Array:
        """The first layer, (11, 512), with the normalisation of its input and output folded in.

        These are all that the convolutions know of the recording as a whole.
        """
        count = max(moments[-1, -1], 1)
        mean = moments[-1, :-1] / count
        covariance = moments[:-1, :-1] / count - np.outer(mean, mean)
        variance = np.maximum((self._kernel * (covariance @ self._kernel)).sum(axis=0), 0)
        floor = 1e-5 * max(covariance[0, 0], 1e-14)  # The network's, for input of unit variance.
        kernel = self._kernel * self._gain / np.sqrt(variance + floor)
        return np.vstack([kernel, self._offset - mean @ kernel]).astype(np.float32)

    def frames(self, samples: Array, filters: Array) -> Array:
        """What each SPAN of samples gives on its own, shape (states, 768)."""
        pieces = (
            _windows(samples[start : start + (_PIECE - 1) * HOP + SPAN])
            for start in range(0, len(samples) - SPAN + 1, _PIECE * HOP)
        )
        run = self._convolutions.run
        return np.concatenate([run(None, {"windows": w, "filters": filters})[0] for w in pieces])

    def states(self, frames: Array) -> Array:
        """The frames in each other's context, shape (states, 768 * layers)."""
        return self._transformer.run(None, {"frames": frames})[0]


def encoder() -> Encoder:
    """The one that all threads share. Raises NeedsWeights."""
    with _loading:
        return _load(weights_file())


def sample_moments(samples: Array) -> Array:
    """The sums that `Encoder.filters` needs, (11, 11). Those of two stretches add up."""
    moments = np.zeros((11, 11))
    for start in range(0, len(samples) - 9, 10 * ANALYSIS_RATE):
        windows = _windows(samples[start : start + 10 * ANALYSIS_RATE + 5]).astype(float)
        moments += windows.T @ windows
    return moments


def hidden_states(audio: Audio, progress: Progress = silent) -> Iterator[Array]:
    """Successive blocks of states, each (states, 768 * len(LAYERS)); at least one state in all.

    The level is taken from the speech alone, so that pauses do not change it. Windows are
    cross-faded, so that there are no seams.
    """
    task = "Listening with the neural encoder"
    progress(task, 0)
    network = encoder()
    samples = audio.speech
    stretches = np.round(find_speech(audio) * ANALYSIS_RATE).astype(int).tolist() or [[0, None]]
    filters = network.filters(np.sum([sample_moments(samples[a:b]) for a, b in stretches], axis=0))
    if len(samples) < SPAN:
        samples = np.pad(samples, (0, SPAN - len(samples)))
    count = (len(samples) - SPAN) // HOP + 1
    fade = np.sin(np.linspace(0, np.pi / 2, _OVERLAP, dtype=np.float32))[:, None] ** 2
    frames, shared = np.empty((0, wav2vec2.WIDTH), np.float32), None
    for start in range(0, max(count - _OVERLAP, 1), _WINDOW - _OVERLAP):
        stop = min(start + _WINDOW, count)
        new = samples[(start + len(frames)) * HOP : (stop - 1) * HOP + SPAN]
        frames = np.concatenate([frames, network.frames(new, filters)])
        progress(task, (start + stop) / 2 / count)
        states = network.states(frames)
        if shared is not None:
            states[:_OVERLAP] = shared + fade * (states[:_OVERLAP] - shared)
        yield states if stop == count else states[:-_OVERLAP]
        frames, shared = frames[-_OVERLAP:], states[-_OVERLAP:]
        progress(task, stop / count)


@cache
def _load(path: Path) -> Encoder:
    return Encoder(path)


def _windows(samples: Array) -> Array:
    windows = sliding_window_view(samples, 10)[::5]
    return np.column_stack([windows, np.ones(len(windows), np.float32)])


def _session(model: bytes, threads: int) -> Any:
    import onnxruntime

    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = threads
    # Idle threads would otherwise spin, and take the cores from the window and from NumPy.
    options.add_session_config_entry("session.intra_op.allow_spinning", "0")
    return onnxruntime.InferenceSession(model, options, providers=["CPUExecutionProvider"])
