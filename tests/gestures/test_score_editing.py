import numpy as np
import pytest

from artviz.base.errors import ArtvizError
from artviz.data.score import LIPS, LUNGS, PITCH, TIERS, TIP, VOWEL, Score
from artviz.gestures import vtl
from artviz.gestures.edit import change, delete, insert, move_boundary
from artviz.gestures.shapes import choices
from tests.gestures.scores import listed, score_of

B, F = "ll-labial-closure", "ll-dental-fricative"
SCORE = score_of(1, (0, 0.4, "a"), (0.4, 1, "i"), (0.3, 0.5, B))


def test_a_boundary_moves_as_far_as_its_gestures_allow():
    assert listed(move_boundary(SCORE, VOWEL, 0, 0.6), VOWEL) == [(0, 0.6, "a"), (0.6, 1, "i")]
    assert listed(move_boundary(SCORE, LIPS, 0, 9), LIPS) == [(0.499, 0.5, B)]
    assert listed(move_boundary(SCORE, LIPS, 1, -9), LIPS) == [(0.3, 0.301, B)]


def test_an_insertion_replaces_what_it_covers():
    assert listed(insert(SCORE, LIPS, 0.35, 0.4, F), LIPS) == [
        (0.3, 0.35, B),
        (0.35, 0.4, F),
        (0.4, 0.5, B),
    ]
    empty = Score(dict.fromkeys(TIERS, ()))
    assert listed(insert(empty, LIPS, 0.2, 0.1, F), LIPS) == [(0.1, 0.2, F)]


def test_deleting_leaves_one_gap_or_a_longer_neighbour():
    assert [(each.neutral, each.duration) for each in delete(SCORE, LIPS, 1).tiers[LIPS]] == [
        (True, 1)
    ]
    assert listed(delete(SCORE, VOWEL, 0), VOWEL) == [(0, 1, "i")]
    assert listed(delete(SCORE, VOWEL, 1), VOWEL) == [(0, 1, "a")]


def test_changes_stay_in_range_and_fill_gaps():
    assert change(SCORE, VOWEL, 0, time_constant=1).tiers[VOWEL][0].time_constant == 0.04
    assert change(SCORE, LUNGS, 1, value=1e6).tiers[LUNGS][1].value == 16_000
    assert listed(change(SCORE, LIPS, 0, value=F), LIPS) == [(0, 0.3, F), (0.3, 0.5, B)]


@pytest.mark.parametrize(("tier", "value"), [(TIP, B), (VOWEL, 1.0), (PITCH, "a"), (PITCH, np.nan)])
def test_a_value_that_the_tier_cannot_take_is_refused(tier, value):
    with pytest.raises(ArtvizError, match=TIERS[tier]):
        insert(SCORE, tier, 0, 1, value)


def test_vocaltractlab_corrects_nothing_after_random_edits(real):
    random, score = np.random.default_rng(0), SCORE
    for step in range(1, 601):
        tier = random.choice(list(TIERS))
        index, (a, b) = random.integers(len(score.tiers[tier])), random.uniform(-0.1, 1, 2)
        value = str(random.choice(choices(tier))) if choices(tier) else random.normal(0, 200)
        score = [
            move_boundary(score, tier, index, a),
            change(score, tier, index, value=value, time_constant=a / 10, slope=200 * b),
            insert(score, tier, a, a + (1 - a) * b / 9, value),
            delete(score, tier, index),
        ][random.choice(4, p=(0.3, 0.2, 0.4, 0.1))]
        assert score.spans(tier)[-1][1] == pytest.approx(1, abs=0.002)
        if step % 100 == 0:
            vtl.states(score)  # The library refuses a score in which it had to correct a value.
