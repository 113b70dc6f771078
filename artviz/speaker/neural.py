"""The `neural` front end: hidden states, projected towards the articulators' positions."""

import numpy as np

from artviz.base.progress import Progress
from artviz.base.signals import Array, interpolate
from artviz.data.audio import Audio
from artviz.speaker.cache import Arrays, cached
from artviz.speaker.space import Space
from artviz.speaker.states import corpus_states, states_of
from artviz.speaker.training import Training


def neural_space(training: Training, progress: Progress) -> Space:
    key = f"ridge-{'own' if training.own_voice else 'other'}-{training.key}"
    frames = training.frames

    def inputs(states: Array, count: int) -> Array:
        x = interpolate(states.astype(np.float32), (np.arange(count) - 1.25) / 2)
        centred = x if training.own_voice else x - x.mean(axis=0)
        return np.column_stack([centred, np.ones(count, np.float32)])

    def fit() -> Arrays:
        states = corpus_states(training.speaker, progress)
        targets = training.positions if training.own_voice else training.centred
        targets = targets / targets[training.rows].std(axis=0).clip(1e-3)
        gram, right = np.zeros((769, 769)), np.zeros((769, 3 * targets.shape[1]))
        for name, each, count in zip(frames.names, states, frames.lengths, strict=True):
            span, at = frames.span(name), np.arange(count)
            y = np.hstack([interpolate(targets[span], at + lag) for lag in (-6, 0, 6)])
            rows = training.rows[span] & (at % 2 == 1)
            x = inputs(each, count)[rows]
            gram, right = gram + x.T @ x, right + x.T @ y[rows]
        ridge = (0.03 if training.own_voice else 0.5) * np.median(np.diag(gram))
        matrix = np.linalg.solve(gram + ridge * np.eye(769), right).astype(np.float32)
        points = [inputs(*each) @ matrix for each in zip(states, frames.lengths, strict=True)]
        return {"matrix": matrix, "points": np.concatenate(points).astype(np.float16)}

    fitted = cached(training.speaker.corpus.fingerprint, key, fit, progress)

    def embed(audio: Audio, progress: Progress) -> Array:
        return inputs(states_of(audio, progress), audio.frames) @ fitted["matrix"]

    return Space(key, fitted["points"].astype(np.float32), embed, not training.own_voice, 50.0)
