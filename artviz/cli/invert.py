"""`artviz invert`: trajectories from audio."""

from argparse import ArgumentParser, Namespace
from collections import Counter
from dataclasses import replace
from pathlib import Path

from artviz.analysis.inverter import Inverter
from artviz.base.errors import EXPECTED, ArtvizError, explain
from artviz.base.progress import Progress
from artviz.cli.encoder import prepare
from artviz.cli.options import add_inversion, add_speaker, settings_from
from artviz.cli.progress import ProgressBar
from artviz.data.settings import Settings
from artviz.export.record import record_settings
from artviz.export.tracks import export_tracks
from artviz.formats.audio import audio_problem
from artviz.formats.utterance import files_of
from artviz.speaker.corpus import open_utterance
from artviz.speaker.frames import usable_audio
from artviz.speaker.speaker import Speaker, open_speaker

_SUFFIXES = (".csv", ".mat", ".ema", ".est")


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("audio", type=Path, nargs="+", metavar="AUDIO", help="recordings")
    parser.add_argument(
        "-o",
        "--output",
        type=Path,
        required=True,
        metavar="OUT",
        help="a .csv, .mat, .ema or .est file, or a folder that gets a .csv for each recording",
    )
    add_speaker(parser)
    add_inversion(parser)


def run(arguments: Namespace, progress: ProgressBar) -> None:
    settings, jobs = settings_from(arguments), _jobs(arguments.audio, arguments.output)
    speaker = open_speaker(arguments.speaker, progress=progress)
    failures = []
    for source, target in jobs.items():
        try:
            inverter = _open(source, target, speaker)
        except EXPECTED as error:  # One bad recording does not cost the others.
            reason = explain(error)
            failures.append(reason if source.stem in reason else f"{source.name}: {reason}")
            continue
        note = _invert(inverter, target, settings, progress)
        progress.clear()
        print(f"{target}: {note}")
    if failures:
        count = f"{len(failures)} of {len(jobs)} recordings failed. " if len(jobs) > 1 else ""
        raise ArtvizError(count + " ".join(failures))


def _jobs(sources: list[Path], output: Path) -> dict[Path, Path]:
    """Where each recording's trajectories go."""
    sources = list(dict.fromkeys(sources))
    if output.suffix.lower() in _SUFFIXES and not output.is_dir():
        if len(sources) > 1:
            raise ArtvizError(f"{output.name} holds one recording. For several, give a folder.")
        return {sources[0]: output}
    stem, count = Counter(source.stem.casefold() for source in sources).most_common(1)[0]
    if count > 1:
        raise ArtvizError(f"{count} recordings are called {stem}. Invert them to separate folders.")
    return {source: output / f"{source.stem}.csv" for source in sources}


def _open(source: Path, target: Path, speaker: Speaker) -> Inverter:
    files = files_of(source)
    if target.exists() and any(path and target.samefile(path) for path in (files.audio, files.ema)):
        raise ArtvizError(f"{target.name} holds measurements. Choose another name or folder.")
    utterance = open_utterance(source, sound_only=True)
    usable_audio(utterance)
    return Inverter(utterance, speaker)


def _invert(inverter: Inverter, target: Path, settings: Settings, progress: Progress) -> str:
    """Write the estimate, and say what it is worth."""
    settings = replace(settings, features=inverter.features(settings, progress))
    prepare(settings.features, progress)
    estimate = inverter.estimate(settings, progress)
    audio, corpus = usable_audio(inverter.utterance), inverter.speaker.corpus
    identity = inverter.identity()
    target.parent.mkdir(parents=True, exist_ok=True)
    export_tracks(target, estimate.tracks, audio)
    record_settings(
        target,
        settings,
        origin=estimate.tracks.origin,
        source=inverter.utterance.name,
        speaker=corpus.name,
        synthetic_speaker=corpus.synthetic,
        own_voice=identity.own_voice,
        held_out_fold=identity.fold,
    )
    if identity.fold is not None:
        note = f"positions of {corpus.title}, with this sentence left out of training."
    elif identity.own_voice:
        note = f"positions of {corpus.title}."
    elif settings.features == "neural":
        note = (
            f"positions of {corpus.title}, not this voice's own: compare shapes, not millimetres."
        )
    else:
        note = (
            f"positions of {corpus.title}. MFCCs are unreliable on any other voice: prefer neural."
        )
    return " ".join(filter(None, [note, audio_problem(audio)]))
