"""The `neural` front end on real speakers: python -m benchmarks.accuracy_neural CORPUS..."""

import sys
from collections.abc import Iterable

import numpy as np

from artviz.analysis.inverter import Inverter
from artviz.data.settings import FEATURES, Settings
from artviz.data.utterance import Utterance
from artviz.evaluation.crossval import cross_validate
from artviz.speaker.speaker import Speaker, open_speaker


def sample_of(speaker: Speaker) -> list[Utterance]:
    """Every sixth utterance."""
    return [speaker.corpus.load(name) for name in speaker.frames().names[::6]]


def mean_r(utterances: Iterable[Utterance], reference: Speaker, settings: Settings) -> float:
    """r per utterance and channel, averaged."""
    scores = [Inverter(each, reference).estimate(settings).accuracy for each in utterances]
    return float(np.mean([each.mcc for each in scores if each]))


def main() -> None:
    speakers = [open_speaker(path) for path in sys.argv[1:]]
    print("| Reference, front end |", *(f"{speaker.name} |" for speaker in speakers))
    print("|---" * (len(speakers) + 1) + "|")
    for features in FEATURES:
        settings = Settings(features, drift=False)
        scores = [cross_validate(speaker, settings).accuracy for speaker in speakers]
        cells = [f"{each.mrmse:.3f} mm, mCC {each.mcc:.3f} |" for each in scores]
        print(f"| Same speaker, `{features}` |", *cells, flush=True)
    for reference in (*speakers, open_speaker("demo")):
        for features in FEATURES:
            cells = [
                "|"
                if speaker is reference
                else f"r {mean_r(sample_of(speaker), reference, Settings(features)):.3f} |"
                for speaker in speakers
            ]
            print(f"| {reference.name}, `{features}` |", *cells, flush=True)


if __name__ == "__main__":
    main()
