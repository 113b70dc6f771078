"""How intelligible the demo speaker is, and how smoothly it moves beside real recordings.

    python -m benchmarks.demo_speaker [RECORDING...]

The recordings need EMA and phone labels. The recogniser needs `pip install torch transformers`.
"""

import sys
from pathlib import Path

import numpy as np

from artviz.base.signals import lowpass
from artviz.data.utterance import Utterance
from artviz.formats.prompts import words_of
from artviz.speaker.corpus import open_corpus, open_utterance

RECOGNISER = "facebook/wav2vec2-base-960h"
# The voice was developed on the sentences before these.
UNSEEN = slice(48, None, 3)


def smoothness(utterances: list[Utterance]) -> tuple[float, float]:
    """RMS speed of the sensors within speech (mm/s), and the frequency of their movement (Hz).

    The frequency is RMS acceleration / (2 pi RMS speed), which for a sine is its own.
    """
    velocities, accelerations = [], []
    for each in utterances:
        ema, phones = each.ema, each.phones
        assert ema and phones
        spoken = [interval for interval in phones.intervals if phones.ipa(interval)]
        inside = (ema.times > spoken[0].start) & (ema.times < spoken[-1].end)
        velocity = np.gradient(lowpass(ema.values, 15, ema.rate), axis=0) * ema.rate
        velocities.append(velocity[inside])
        accelerations.append(np.gradient(velocity, axis=0)[inside] * ema.rate)
    speed, acceleration = (
        np.sqrt(2 * np.mean(np.vstack(each) ** 2)) for each in (velocities, accelerations)
    )
    return speed, acceleration / (2 * np.pi * speed)


def word_errors(said: list[str], heard: list[str]) -> int:
    """The fewest substitutions, insertions and deletions that turn the one into the other."""
    row = list(range(len(heard) + 1))
    for word in said:
        above, row = row, [row[0] + 1]
        for index, other in enumerate(heard):
            row.append(min(above[index] + (word != other), above[index + 1] + 1, row[-1] + 1))
    return row[-1]


def recognise(utterances: list[Utterance]) -> list[str]:
    from transformers import pipeline

    recogniser = pipeline("automatic-speech-recognition", RECOGNISER)
    return [recogniser(each.audio.speech)["text"] for each in utterances if each.audio]


def main(*paths: str) -> None:
    corpus = open_corpus("demo")
    demo = [corpus.load(entry.name) for entry in corpus.entries]
    real = {Path(path).stem: [open_utterance(Path(path))] for path in paths}
    print("| Speech | RMS speed | Frequency |\n|---|---|---|")
    for name, utterances in {"demo (synthetic)": demo, **real}.items():
        speed, hertz = smoothness(utterances)
        print(f"| {name} | {speed:.0f} mm/s | {hertz:.1f} Hz |")
    said = [words_of(each.prompt) for each in demo[UNSEEN]]
    errors = sum(map(word_errors, said, map(words_of, recognise(demo[UNSEEN]))))
    words = sum(map(len, said))
    print(f"\nWord error rate: {errors / words:.1%} of {words} words in {len(said)} sentences")


if __name__ == "__main__":
    main(*sys.argv[1:])
