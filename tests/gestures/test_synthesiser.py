import ctypes
import os
import re
import subprocess
import sys
import time
from functools import partial
from pathlib import Path

import numpy as np
import pytest

from artviz.analysis.shape_map import STOCK, shape_map
from artviz.base.errors import ArtvizError, Cancelled
from artviz.base.signals import correlation, rmse
from artviz.base.worker import in_worker
from artviz.data.score import BODY, GLOTTIS, LIPS, ORAL_TIERS, TIERS, TIP, VOWEL, Gesture, Score
from artviz.formats.ges import read_score, write_score
from artviz.gestures import split, vtl
from artviz.gestures.shapes import choices, manner_of, tier_of
from artviz.gestures.surrogate import preview
from artviz.gestures.synthesiser import synthesise, synthetic_ema
from tests.gestures.scores import score_of

# Overlapping consonants, unequal efforts, and boundaries between frames.
SCORE = score_of(
    0.7,
    (0, 0.213, "a"),
    (0.213, 0.45, "i", 0.02),
    (0.45, 0.7, "u", 0.009),
    (0.051, 0.19, "tt-alveolar-closure", 0.015),
    (0.15, 0.262, "ll-labial-closure", 0.01),
    (0.4, 0.53, "tb-velar-closure"),
)


@pytest.mark.skipif(sys.platform != "linux", reason="ctypes reaches the export only on Linux")
def test_sensors_are_those_of_vocaltractlabs_own_export(real):
    write_score(Path("a.ges"), SCORE)
    library = ctypes.CDLL(Path(real.__file__).with_name("libVocalTractLabApi.so"))
    assert library.vtlGesturalScoreToEma(b"a.ges", b"a.ema") == 0
    export = np.genfromtxt("a.ema", skip_header=1, names=True)
    ours = synthetic_ema(SCORE)
    names = {"ul": "UL", "ll": "LL", "li": "JAW", "tt": "TT", "tb": "TM", "td": "TB"}
    for sensor, name in names.items():
        for axis, origin, scale in ("x", 4.7, -10), ("y", -0.6, 10):
            theirs = np.interp(ours.times, export["times"], export[f"{name}{axis}cm"])
            assert ours[f"{sensor}_{axis}"] == pytest.approx((theirs - origin) * scale, abs=0.15)


def test_the_sound_is_vocaltractlabs_own_and_its_printing_is_not_seen(real, capfd):
    short = score_of(0.3, (0, 0.3, "a"), (0.1, 0.2, "tt-alveolar-lateral"))
    audio = synthesise(short)
    assert capfd.readouterr() == ("", "")
    write_score(Path("a.ges"), short)
    theirs = real.gesture_file_to_audio("a.ges")
    assert audio.duration == pytest.approx(0.3)
    assert np.corrcoef(audio.samples[:13_000], theirs[:13_000])[0, 1] > 0.999


def test_the_preview_is_near_the_real_movements(real):
    values = vtl.movements(SCORE)[:-1]
    near = preview(SCORE).at(np.arange(len(values)) / vtl.SENSOR_RATE)
    assert rmse(near, values).max() < 0.5
    assert correlation(near, values).min() > 0.99


def test_the_preview_of_a_score_with_short_tiers(real, shared):
    score = read_score(shared / "formats" / "vtl" / "ala.ges")
    values = vtl.movements(score)[:-1]
    assert rmse(preview(score).at(np.arange(len(values)) / vtl.SENSOR_RATE), values).max() < 0.5


def test_the_preview_needs_no_synthesiser_and_no_gestures(monkeypatch):
    monkeypatch.setitem(sys.modules, "vocaltractlab_cython", None)
    assert np.isfinite(preview(Score(dict.fromkeys(TIERS, ()))).values).all()


def test_every_shape_is_the_stock_speakers(real):
    stock = set(re.findall(r'<shape name="([^"]+)"', Path(real.speaker_path()).read_text()))
    for tier in (*ORAL_TIERS, GLOTTIS):
        contexts = [""] if tier in (VOWEL, GLOTTIS) else ["(a)", "(i)", "(u)"]
        assert {shape + each for shape in choices(tier) for each in contexts} <= stock


@pytest.mark.parametrize("ipa", "pbmtdnkɡŋfvθðszʃʒhlɹwj")
def test_every_consonant_moves_its_articulator(real, ipa):
    shape = shape_map(STOCK)[ipa]
    tract, glottis = vtl.states(score_of(0.4, (0, 0.4, "a"), (0.1, 0.4, shape)))
    if ipa == "h":
        assert glottis[-9, 2] > 2 * glottis[0, 2]  # The folds part.
        return
    before, after = (dict(zip(vtl.CHANNELS, vtl.sensors(tract[n]), strict=True)) for n in (0, -9))
    tier = LIPS if ipa in "pbmfvw" else BODY if ipa in "kɡŋj" else TIP
    assert tier_of(shape) == (VOWEL if ipa == "w" else tier)
    rising = {LIPS: "ll_y", TIP: "tt_y", BODY: "tb_y"}[tier]
    channel, sign = ("ll_x", -1) if ipa == "w" else (rising, 1)
    assert sign * (after[channel] - before[channel]) > 2
    narrowest = real.tract_state_to_tube_state(tract[-9])["tube_area"].min()
    assert narrowest < (0.001 if ipa in "pbmtdnkɡŋ" else 0.35)
    assert (manner_of(shape) == "stop") == (ipa in "pbmtdnkɡŋ")


def test_parts_join_on_one_time_axis(real, monkeypatch):
    monkeypatch.setattr(split, "MAX_SECONDS", 0.35)
    score = score_of(0.6, (0, 0.1, "a"), (0.1, 0.4, "i"), (0.4, 0.6, "u"))
    joined = synthetic_ema(score)
    assert len(joined.values) == 30
    assert rmse(preview(score).at(joined.times), joined.values).max() < 0.5


def test_numbers_out_of_range_are_limited_and_an_empty_score_is_refused(real):
    empty = Score(dict.fromkeys(TIERS, ()))
    assert len(synthetic_ema(Score(empty.tiers | {VOWEL: (Gesture("a", 0.1, 9.0),)})).values) == 5
    with pytest.raises(ArtvizError, match="empty"):
        synthesise(empty)


def test_a_script_needs_no_main_guard(real):
    Path("script.py").write_text(
        "from artviz.base.worker import in_worker\nimport os\nprint('ran')\n"
        "print(in_worker(os.getpid, 'It', lambda seconds: None) != os.getpid())"
    )
    done = subprocess.run([sys.executable, "script.py"], capture_output=True, text=True)
    assert done.stdout.split() == ["ran", "True"]


def test_cancelling_kills_the_worker(monkeypatch):
    started, start = [], subprocess.Popen
    monkeypatch.setattr(
        subprocess, "Popen", lambda *a, **k: started.append(start(*a, **k)) or started[0]
    )

    def cancel(seconds):
        raise Cancelled

    with pytest.raises(Cancelled):
        in_worker(partial(time.sleep, 600), "It", cancel)
    assert started[0].returncode not in (None, 0)


def test_a_crash_is_one_line():
    with pytest.raises(ArtvizError, match="VocalTractLab crashed"):
        in_worker(partial(os._exit, 11), "VocalTractLab", lambda seconds: None)


def test_absence_is_one_line(tmp_path, monkeypatch):
    (tmp_path / "vocaltractlab_cython.py").write_text("raise ImportError")
    monkeypatch.syspath_prepend(tmp_path)
    with pytest.raises(ArtvizError, match="vocaltractlab-cython cannot be loaded"):
        synthesise(SCORE)
