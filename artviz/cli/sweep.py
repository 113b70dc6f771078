"""`artviz sweep`: the inversion paper's grid of K and ND, as tables and figures."""

from argparse import ArgumentParser, Namespace
from collections import deque
from dataclasses import replace
from pathlib import Path

import numpy as np

from artviz.base.terminal import ProgressBar
from artviz.cli.evaluate import add_corpus
from artviz.cli.options import add_inversion, settings_from
from artviz.data.sweep import KS
from artviz.evaluation.sweep import sweep
from artviz.export.record import record_settings
from artviz.export.sweep import export_sweep
from artviz.library.encoder import prepare
from artviz.speaker.speaker import open_speaker


def add_arguments(parser: ArgumentParser) -> None:
    add_corpus(parser)
    parser.add_argument(
        "-o",
        "--output",
        type=Path,
        default=Path("sweep"),
        metavar="FOLDER",
        help="gets sweep.csv, tests.csv and figure1.pdf to figure4.pdf (default: sweep)",
    )
    add_inversion(parser, tuning=False)


def run(arguments: Namespace, progress: ProgressBar) -> None:
    settings = replace(settings_from(arguments), features=arguments.features or "mfcc")
    speaker = open_speaker(arguments.corpus, arguments.folds, progress)
    arguments.output.mkdir(parents=True, exist_ok=True)  # Better to fail now than in ten minutes.
    prepare(settings.features, progress)
    (result,) = deque(sweep(speaker, settings, progress), maxlen=1)
    table, *_ = export_sweep(arguments.output, result)
    facts = {"speaker": result.speaker, "protocol": result.protocol}
    record_settings(table, settings, **facts)
    progress.clear()
    print(f"{result.speaker}: {result.protocol}")
    for method, errors in result.mrmse.items():
        row, nd = divmod(int(np.argmin(errors)), errors.shape[1])
        k = "" if method == "gmm" else f"K = {KS[row]}, "
        scores = f"mRMSE {errors[row, nd]:.2f} mm, mCC {result.mcc[method][row, nd]:.2f}"
        print(f"Best {method}: {k}ND = {nd}: {scores}")
