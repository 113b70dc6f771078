"""`artviz score`: a gestural score for a recording."""

from argparse import ArgumentParser, Namespace
from dataclasses import replace
from pathlib import Path

from artviz.analysis.decomposer import Decomposer
from artviz.analysis.inverter import Inverter
from artviz.analysis.scorer import Scorer
from artviz.analysis.shape_map import shape_map
from artviz.base.errors import ArtvizError
from artviz.cli.encoder import prepare
from artviz.cli.options import add_inversion, add_sabr, add_speaker, settings_from
from artviz.cli.progress import ProgressBar
from artviz.export.record import record_settings
from artviz.export.score import check_name, export_score
from artviz.formats.audio import audio_problem
from artviz.formats.utterance import files_of
from artviz.speaker.corpus import open_corpus, open_utterance
from artviz.speaker.frames import usable_audio
from artviz.speaker.speaker import open_speaker

_KINDS = {
    None: "unfitted, as in the paper",
    "estimated": "fitted to the estimated movements",
    "measured": "fitted to the measured EMA, and so no test of the method",
}


def add_shapes(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--shapes",
        type=Path,
        metavar="FILE",
        help="a table of ipa (or mocha, or arpabet) and shape that overrides the stock shapes",
    )


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("audio", type=Path, metavar="AUDIO", help="a recording")
    parser.add_argument(
        "-o", "--output", type=Path, required=True, metavar="OUT", help=".ges, .TextGrid or .csv"
    )
    fit = parser.add_mutually_exclusive_group()
    for option, goal, effect in (
        ("--no-fit", None, "give the paper's score, not one fitted to the estimated movements"),
        ("--fit-measured", "measured", "fit to the EMA that lies beside AUDIO"),
    ):
        fit.add_argument(option, dest="fit", action="store_const", const=goal, help=effect)
    parser.set_defaults(fit="estimated")
    add_speaker(parser)
    parser.add_argument(
        "--anchors", type=Path, metavar="FOLDER", help="take the SABR anchors from these recordings"
    )
    add_shapes(parser)
    add_inversion(parser)
    add_sabr(parser)


def run(arguments: Namespace, progress: ProgressBar) -> None:
    settings, shapes = settings_from(arguments), shape_map(arguments.shapes)
    output, measured = arguments.output, arguments.fit == "measured"
    check_name(output)
    files = files_of(arguments.audio)
    inputs = files.ema, files.labels, arguments.shapes
    if output.exists() and any(path and output.samefile(path) for path in inputs):
        raise ArtvizError(f"{output.name} is one of the input files. Choose another name.")
    utterance = open_utterance(arguments.audio, sound_only=not measured)
    audio = usable_audio(utterance)
    speaker = open_speaker(arguments.speaker, progress=progress)
    anchors = open_corpus(arguments.anchors, None, progress) if arguments.anchors else None
    inverter, decomposer = Inverter(utterance, speaker), Decomposer(utterance, speaker, anchors)
    if not len(decomposer.speech):
        raise ArtvizError(f"No speech was found in {utterance.name}.")
    settings = replace(settings, features=inverter.features(settings, progress))
    prepare(settings.features, progress)

    scorer = Scorer(inverter, decomposer, arguments.shapes)
    if arguments.fit:
        score = scorer.fitted(settings, progress, to_measured=measured)
    else:
        score = scorer.plain(settings, progress)
    output.parent.mkdir(parents=True, exist_ok=True)
    written = export_score(output, score)
    progress.clear()
    for path in written:
        record_settings(
            path,
            settings,
            source=utterance.name,
            speaker=speaker.name,
            synthetic_speaker=speaker.corpus.synthetic,
            anchors=(anchors or speaker).name,
            fitted_to=arguments.fit,
            shapes=shapes,
        )
        print(f"{path}: {_KINDS[arguments.fit]}. {audio_problem(audio) or ''}".rstrip())
