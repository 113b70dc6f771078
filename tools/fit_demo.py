"""Fits the demo speaker and writes resources/fitted/, so that its first use needs no fitting.

Run it after changing the demo corpus, or anything that is cached. It needs the encoder's weights.
"""

import argparse
import os
import sys
import tempfile
from pathlib import Path
from unittest.mock import patch

import numpy as np

from artviz.analysis.decomposer import Decomposer
from artviz.analysis.inverter import Inverter
from artviz.base.folders import cache_folder
from artviz.base.progress import Progress
from artviz.cli.progress import ProgressBar
from artviz.data.audio import Audio
from artviz.data.settings import FEATURES, Features, Settings
from artviz.data.utterance import Utterance
from artviz.features.weights import use_weights, weights_file
from artviz.speaker import cache
from artviz.speaker.corpus import DEMO
from artviz.speaker.speaker import open_speaker

LIMIT_MB = 25


def exercise(front_ends: list[Features], progress: Progress) -> None:
    """Do what a user can with the default switches, for each fold and for another voice."""
    speaker = open_speaker(DEMO, progress=progress)
    by_fold = {speaker.fold_of(name): name for name in speaker.frames(progress).names}
    utterances = [speaker.corpus.load(name) for name in by_fold.values()]
    sound = utterances[0].audio
    assert sound is not None
    stranger = Utterance("stranger", Audio(sound.samples, sound.rate * 4 // 5))
    for utterance in (*utterances, stranger):
        inverter, decomposer = Inverter(utterance, speaker), Decomposer(utterance, speaker)
        inverter.estimate(Settings(features="mfcc", method="gmm"), progress)
        for features in front_ends:
            inverter.estimate(Settings(features=features), progress)
            decomposer.sabr(Settings(features=features), progress)


def entries_needed(front_ends: list[Features], progress: Progress) -> list[Path]:
    """Those that a second run reads, which leaves out the steps on the way to them."""
    exercise(front_ends, progress)
    with patch.object(cache, "load", wraps=cache.load) as load:
        exercise(front_ends, progress)
    return sorted({call.args[0] for call in load.call_args_list if call.args[0].is_file()})


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--features", nargs="+", choices=FEATURES, default=FEATURES)
    parser.add_argument("-o", "--output", type=Path, default=cache.SHIPPED, metavar="FOLDER")
    arguments = parser.parse_args()
    weights = weights_file() if "neural" in arguments.features else None
    with tempfile.TemporaryDirectory() as home, ProgressBar() as progress:
        os.environ["ARTVIZ_HOME"] = home
        if weights:
            use_weights(weights)
        with patch.object(cache, "SHIPPED", Path(home, "nothing")):
            entries = entries_needed(arguments.features, progress)
        for stale in arguments.output.glob("*/*.npz"):
            stale.unlink()
            if not any(stale.parent.iterdir()):
                stale.parent.rmdir()
        progress.clear()
        total = 0.0
        for entry in entries:
            target = arguments.output / entry.relative_to(cache_folder())
            target.parent.mkdir(parents=True, exist_ok=True)
            with np.load(entry) as arrays:
                np.savez_compressed(target, **arrays)
            total += (size := target.stat().st_size / 1e6)
            print(f"{size:6.2f} MB  {target.name}")
    print(f"{total:6.2f} MB  in all")
    if total > LIMIT_MB:
        sys.exit(f"That is more than {LIMIT_MB} MB.")


if __name__ == "__main__":
    main()
