"""Another voice in other conditions, and live: python -m benchmarks.robustness REFERENCE CORPUS"""

import sys
import time
from collections.abc import Callable

import numpy as np

from artviz.analysis.inverter import Inverter
from artviz.analysis.live import LiveInverter
from artviz.base.signals import correlation, rmse
from artviz.data.audio import Audio
from artviz.data.settings import Settings
from artviz.data.tracks import Tracks
from artviz.data.utterance import Utterance
from artviz.speaker.speaker import Speaker, open_speaker
from benchmarks.accuracy_neural import sample_of

BLOCK_SECONDS = 0.02


def noise(audio: Audio, seconds: float, snr_db: float) -> np.ndarray:
    white = np.random.default_rng(0).standard_normal(round(seconds * audio.rate), np.float32)
    return white * audio.samples.std() * 10 ** (-snr_db / 20)


def paused(audio: Audio) -> Audio:
    pause = noise(audio, 10, 40)
    return Audio(np.concatenate([pause, audio.samples, pause]), audio.rate)


# Each with the time at which the utterance then starts.
CHANGES: dict[str, tuple[Callable[[Audio], Audio], float]] = {
    "As recorded": (lambda a: a, 0),
    "40 dB quieter": (lambda a: Audio(a.samples / 100, a.rate), 0),
    "48 kHz": (lambda a: a.resampled(48_000), 0),
    "8 kHz": (lambda a: a.resampled(8000), 0),
    "White noise, 20 dB SNR": (lambda a: Audio(a.samples + noise(a, a.duration, 20), a.rate), 0),
    "10 s pause on either side": (paused, 10),
}


def live(audio: Audio, reference: Speaker, timed: bool = False) -> tuple[Tracks, list[float]]:
    """The estimate, and each frame's delay in seconds had the samples come in real time.

    Unless `timed`, computing takes no time: a backlog would let the estimate see further ahead.
    """
    inverter = LiveInverter(reference, Settings(), audio.rate)
    samples = np.concatenate([audio.samples, noise(audio, 0.3, 40)])
    size, fed, clock, pieces, delays = round(BLOCK_SECONDS * audio.rate), 0, 0.0, [], []
    while fed < len(samples):
        clock = max(clock, (fed + size) / audio.rate)
        heard, began = round(clock * audio.rate) // size * size, time.perf_counter()
        new = inverter.feed(samples[fed:heard])
        fed, clock = heard, clock + timed * (time.perf_counter() - began)
        pieces.append(new.values)
        delays.extend(clock - new.times)
    return Tracks(np.concatenate(pieces), new.channels, new.rate), delays


def main() -> None:
    reference, speaker = map(open_speaker, sys.argv[1:])
    utterances = [(each.audio, each.ema) for each in sample_of(speaker) if each.audio and each.ema]

    def offline(audio: Audio) -> Tracks:
        return Inverter(Utterance("take", audio), reference).estimate(Settings("neural")).tracks

    plain = [offline(audio) for audio, _ in utterances]

    def report(label: str, estimates: list[Tracks], start: float) -> None:
        scores = []
        for estimate, first, (_, ema) in zip(estimates, plain, utterances, strict=True):
            values, measured = estimate.at(first.times + start), ema.select(first.channels)
            r = correlation(values, measured.at(first.times))
            scores.append((np.nanmean(r), rmse(values, first.values).mean()))
        print("| {} | {:.3f} | {:.2f} |".format(label, *np.mean(scores, axis=0)), flush=True)

    print("| Condition | r | Change in the estimate, mm RMS |\n|---|---|---|")
    for label, (change, start) in CHANGES.items():
        report(label, [offline(change(audio)) for audio, _ in utterances], start)
    report("Live", [live(audio.resampled(48_000), reference)[0] for audio, _ in utterances], 0)


if __name__ == "__main__":
    main()
