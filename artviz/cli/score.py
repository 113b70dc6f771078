"""`artviz score`: a gestural score for a recording."""

from argparse import ArgumentParser, Namespace
from dataclasses import asdict
from pathlib import Path

from artviz.base.terminal import ProgressBar
from artviz.cli.options import add_inversion, add_sabr, add_shapes, add_speaker, settings_from
from artviz.export.score import paths_of
from artviz.formats.audio import audio_problem
from artviz.library.recordings import recording, score
from artviz.speaker.frames import usable_audio

_KINDS = {
    None: "unfitted, as in the paper",
    "estimated": "fitted to the estimated movements",
    "measured": "fitted to the measured EMA, and so no test of the method",
}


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
    settings, output, fit = settings_from(arguments), arguments.output, arguments.fit
    utterance = recording(arguments.audio, output, with_ema=fit == "measured")
    sources = arguments.anchors, arguments.shapes
    made = score(utterance, output, arguments.speaker, fit, *sources, progress, **asdict(settings))
    progress.clear()
    for path in paths_of(output, made):
        print(f"{path}: {_KINDS[fit]}. {audio_problem(usable_audio(utterance)) or ''}".rstrip())
