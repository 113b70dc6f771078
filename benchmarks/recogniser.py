"""Error rates of wav2vec2-base-960h on folders of 16 kHz `.wav` files, each with a `.txt`.

python benchmarks/recogniser.py FOLDER...     (needs torch and transformers, and not artviz)
"""

import re
import sys
import wave
from collections.abc import Sequence
from pathlib import Path

import numpy as np
import torch
from transformers import Wav2Vec2ForCTC, Wav2Vec2Processor

MODEL = "facebook/wav2vec2-base-960h"


def edits(said: Sequence[str], heard: Sequence[str]) -> int:
    """Levenshtein's distance."""
    row = list(range(len(heard) + 1))
    for a in said:
        above, row = row, [row[0] + 1]
        for n, b in enumerate(heard):
            row.append(min(above[n + 1] + 1, row[-1] + 1, above[n] + (a != b)))
    return row[-1]


def main(*folders: str) -> None:
    model, text = Wav2Vec2ForCTC.from_pretrained(MODEL), Wav2Vec2Processor.from_pretrained(MODEL)
    print("| Folder | Words | Word errors | Character errors |\n" + "|---" * 4 + "|")
    for folder in folders:
        counts = []
        for path in sorted(Path(folder).glob("*.wav")):
            with wave.open(str(path)) as file:
                samples = np.frombuffer(file.readframes(file.getnframes()), "<i2")
            samples = torch.tensor((samples - samples.mean()) / samples.std()).float()
            with torch.no_grad():
                heard = text.decode(model(samples[None]).logits[0].argmax(dim=-1))
            words = re.findall(r"[\w']+", path.with_suffix(".txt").read_text("utf-8").upper())
            said = " ".join(words)
            print(f"{said} -> {heard}", file=sys.stderr)
            counts.append((len(words), edits(words, heard.split()), len(said), edits(said, heard)))
        total, wrong, characters, missed = np.sum(counts, axis=0)
        print(f"| {folder} | {total} | {wrong / total:.0%} | {missed / characters:.0%} |")


if __name__ == "__main__":
    main(*sys.argv[1:])
