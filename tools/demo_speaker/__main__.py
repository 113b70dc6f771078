"""Writes the demo speaker. To make it anew, delete the folder first."""

import argparse
from pathlib import Path

from artviz.base.folders import RESOURCES
from artviz.base.terminal import ProgressBar
from tools.demo_speaker.corpus import write_corpus
from tools.demo_speaker.texts import lines_of

parser = argparse.ArgumentParser(prog="python -m tools.demo_speaker", description=__doc__)
parser.add_argument("folder", nargs="?", type=Path, default=RESOURCES / "demo")
with ProgressBar() as progress:
    write_corpus(parser.parse_args().folder, lines_of("sentences.txt"), progress)
