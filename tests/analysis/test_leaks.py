"""An estimate must not change when the EMA of its own sentence does."""

import shutil
from dataclasses import replace

import numpy as np
import pytest

from artviz.analysis.inverter import Inverter
from artviz.data.audio import Audio
from artviz.data.settings import METHODS, Settings
from artviz.data.utterance import Utterance
from artviz.evaluation.crossval import cross_validate
from artviz.speaker.speaker import open_speaker
from tests.mocha import CHANNELS, RATE, speak, write_corpus, write_ema

NAME, TAKE, COPY, UNRELATED = "fsew0_001", "fsew0_004", "fsew0_006", "fsew0_008"


@pytest.fixture(scope="module")
def speaker(tmp_path_factory):
    """Its folds put another take of NAME, and a copy of its audio, in other folds than NAME."""
    folder = write_corpus(tmp_path_factory.mktemp("corpus"), 9, seconds=1.2)
    shutil.copy(folder / f"{NAME}.wav", folder / f"{COPY}.wav")
    for name in (NAME, TAKE):
        (folder / f"{name}.txt").write_text("The same words.")
    rows = "".join(f"fsew0_{number:03},{number % 4}\n" for number in range(1, 10))
    (folder / "folds.csv").write_text("utterance,fold\n" + rows)
    return open_speaker(folder)


def tampered(speaker, tmp_path, *names):
    folder = shutil.copytree(speaker.corpus.folder, tmp_path / "-".join(names))
    for name in names:
        positions = speaker.corpus.load(name).ema.select(CHANNELS).values
        write_ema(folder / f"{name}.ema", 20 + 3 * positions[::-1])
    return open_speaker(folder)


def trajectory(utterance, speaker, settings):
    return Inverter(utterance, speaker).estimate(settings).tracks.values


@pytest.mark.parametrize("method", METHODS)
def test_nothing_is_learnt_from_the_utterance_its_takes_or_its_copies(speaker, tmp_path, method):
    utterance, settings = speaker.corpus.load(NAME), Settings(method=method)
    expected = trajectory(utterance, speaker, settings)
    own, other = (
        tampered(speaker, tmp_path, NAME, TAKE, COPY),
        tampered(speaker, tmp_path, UNRELATED),
    )
    assert np.array_equal(trajectory(utterance, own, settings), expected)
    assert not np.allclose(trajectory(utterance, other, settings), expected, atol=0.1)


@pytest.mark.parametrize(
    "change",
    [
        lambda audio: Audio(audio.samples.copy(), RATE),
        lambda audio: Audio(audio.samples * 0.3, RATE),
        lambda audio: audio.resampled(44_100),
        lambda audio: audio.between(0.2, 0.85),
    ],
    ids=["same", "quieter", "resampled", "cut"],
)
def test_a_copy_under_another_name_is_held_out(speaker, tmp_path, change):
    copy, settings = Utterance("mine", change(speaker.corpus.load(TAKE).audio)), Settings(k=1)
    assert speaker.recognise(copy.audio) == (TAKE, True)
    changed = tampered(speaker, tmp_path, NAME, TAKE)
    assert np.array_equal(trajectory(copy, changed, settings), trajectory(copy, speaker, settings))


@pytest.mark.parametrize(
    "change",
    [
        lambda audio: audio.resampled(8000),
        lambda audio: Audio(audio.samples[1:] - 0.95 * audio.samples[:-1], RATE),
        lambda audio: Audio(audio.samples, 19_200),
    ],
    ids=["telephone", "emphasised", "wrong rate"],
)
def test_a_copy_with_another_spectrum_is_held_out(speaker, tmp_path, change):
    copy = Utterance("mine", change(speaker.corpus.load(TAKE).audio))
    assert speaker.recognise(copy.audio) == (TAKE, False)
    changed, settings = tampered(speaker, tmp_path, NAME, TAKE), Settings("mfcc")
    assert np.array_equal(trajectory(copy, changed, settings), trajectory(copy, speaker, settings))


def test_a_fold_takes_its_takes_and_copies_along(speaker):
    assert speaker.left_out(speaker.fold_of(NAME)) >= {NAME, TAKE, COPY}
    assert UNRELATED not in speaker.left_out(speaker.fold_of(NAME))


def test_a_new_take_by_the_speaker_holds_out_its_sentence(speaker):
    audio = Audio(speak(np.random.default_rng(77), 1)[0].astype(np.float32), RATE)
    take = Utterance("fsew0_461", audio, prompt="the same words")

    def sources(utterance):
        found = Inverter(utterance, speaker).neighbours(Settings("mfcc", k=1000), 0.5)
        return {each.utterance for each in found}

    assert speaker.recognise(audio) is None
    assert not sources(take) & {NAME, TAKE}
    assert sources(replace(take, prompt="Other words")) >= {NAME, TAKE}


@pytest.mark.parametrize(("prefix", "own"), [("abc0", True), ("take", False)])
def test_a_speakers_code_tells_the_voice_whatever_the_folder_is_called(tmp_path, prefix, own):
    speaker = open_speaker(write_corpus(tmp_path / "train", 2, prefix, seconds=0.5))
    audio = Audio(speak(np.random.default_rng(77), 1)[0].astype(np.float32), RATE)
    assert Inverter(Utterance(f"{prefix}_090", audio), speaker).own_voice == own
    assert not Inverter(Utterance("xyz0_090", audio), speaker).own_voice


def test_excluded_utterances_are_neither_learnt_from_nor_scored(speaker, tmp_path):
    utterance = speaker.corpus.load(NAME)
    one, other = (
        each.excluding([UNRELATED]) for each in (speaker, tampered(speaker, tmp_path, UNRELATED))
    )
    expected = trajectory(utterance, one, Settings())
    assert np.array_equal(trajectory(utterance, other, Settings()), expected)
    assert not np.array_equal(trajectory(utterance, speaker, Settings()), expected)
    assert UNRELATED not in cross_validate(one, Settings(k=5)).by_utterance


def test_cross_validation_scores_what_the_window_draws(speaker):
    settings = Settings(method="mean", k=1, nd=0, lowpass=False)
    scores = cross_validate(speaker, settings).by_utterance
    assert len(scores) == 9
    for name, accuracy in scores.items():
        drawn = Inverter(speaker.corpus.load(name), speaker).estimate(settings).accuracy
        np.testing.assert_allclose(accuracy.rmse, drawn.rmse, atol=0.01)
        np.testing.assert_allclose(accuracy.r, drawn.r, atol=0.01)
        assert accuracy.mrmse > 0.5  # An utterance that is its own neighbour scores 0.
