import subprocess
import sys

import numpy as np
import pytest

import artviz
from artviz.base.folders import RESOURCES
from artviz.formats.ges import read_score

SENTENCE = RESOURCES / "demo" / "demo_002.flac"


def test_the_library_and_the_commands_write_the_same(cli, tmp_path):
    estimate = artviz.invert(str(SENTENCE), tmp_path / "library.csv", "demo", k=30, nd=1)
    cli(
        "invert", SENTENCE, "-o", tmp_path / "command.csv", "--speaker", "demo", "-k", 30, "--nd", 1
    )
    score = artviz.score(SENTENCE, tmp_path / "library.ges", "demo", fit=None)
    cli("score", SENTENCE, "-o", tmp_path / "command.ges", "--speaker", "demo", "--no-fit")
    for ending in ("csv", "ges", "csv.settings.json", "ges.settings.json"):
        ours, theirs = (tmp_path / f"{name}.{ending}" for name in ("library", "command"))
        assert ours.read_text("utf-8") == theirs.read_text("utf-8")
    assert read_score(tmp_path / "library.ges") == score
    np.testing.assert_allclose(
        artviz.convert(tmp_path / "library.csv").values, estimate.tracks.values, atol=1e-3
    )


def test_an_utterance_with_ema_is_scored_without_having_been_trained_on():
    accuracy = artviz.invert(
        artviz.read(SENTENCE), speaker="demo", k=1, nd=0, lowpass=False
    ).accuracy
    assert 0.5 < accuracy.mrmse < 4


def test_a_wrong_setting_is_named():
    with pytest.raises(artviz.ArtvizError, match="k must be between"):
        artviz.invert(SENTENCE, k=0)
    with pytest.raises(artviz.ArtvizError, match="fit must be"):
        artviz.score(SENTENCE, fit="measure")


def test_all_but_the_window_works_without_qt():
    script = "import sys, artviz; [getattr(artviz, n) for n in artviz.__all__]; print(*sys.modules)"
    assert "PySide6" not in subprocess.check_output([sys.executable, "-c", script], text=True)
