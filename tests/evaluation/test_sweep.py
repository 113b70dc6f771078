import csv

import numpy as np
import pytest
from scipy.stats import ttest_rel

from artviz.data.settings import Settings
from artviz.data.sweep import KS
from artviz.evaluation.crossval import cross_validate
from artviz.evaluation.sweep import sweep
from artviz.export.sweep import export_sweep
from artviz.speaker.speaker import open_speaker
from tests.mocha import write_corpus


@pytest.fixture(scope="module")
def speaker(tmp_path_factory):
    return open_speaker(write_corpus(tmp_path_factory.mktemp("corpus"), 5, seconds=0.7))


@pytest.fixture(scope="module")
def results(speaker):
    return list(sweep(speaker, Settings()))


def test_results_grow_until_they_are_complete(results):
    assert [each.scored for each in results] == [1, 2, 3, 4, 5, 5]
    assert [each.complete for each in results] == [False] * 5 + [True]


@pytest.mark.parametrize(("method", "k", "nd"), [("linear", 100, 3), ("mean", 4, 0), ("gmm", 1, 1)])
def test_each_cell_is_that_settings_cross_validation(speaker, results, method, k, nd):
    expected = cross_validate(speaker, Settings(method=method, k=k, nd=nd)).accuracy
    cell = results[-1].accuracy(method, KS.index(k), nd)
    np.testing.assert_allclose([cell.rmse, cell.r], [expected.rmse, expected.r], atol=1e-4)


def test_comparisons_are_paired_t_tests_over_the_folds(speaker, results):
    result, by_fold = results[-1], []
    for method in ("linear", "gmm"):
        settings = Settings(method=method, k=KS[result.best_row(method, 1)], nd=1)
        by_fold.append([a.mrmse for a in cross_validate(speaker, settings).by_utterance.values()])
    tests = {(each.nd, each.first, each.second, each.measure): each for each in result.comparisons}
    test = tests[1, "linear", "gmm", "mRMSE"]
    assert test.p == pytest.approx(ttest_rel(*by_fold).pvalue, rel=1e-2)
    assert test.difference == pytest.approx(np.subtract(*by_fold).mean(), abs=1e-4)


def test_the_export_has_every_cell_and_four_figures(results, tmp_path):
    table, _, *figures = export_sweep(tmp_path / "new", results[-1])
    rows = {
        (row["method"], row["k"], row["nd"]): row
        for row in csv.DictReader(table.read_text().splitlines())
    }
    assert len(rows) == 2 * 26 * 6 + 2
    expected = results[-1].accuracy("mean", 3, 1)
    assert float(rows["mean", "4", "1"]["mrmse_mm"]) == pytest.approx(expected.mrmse)
    assert float(rows["mean", "4", "1"]["tt_y_r"]) == pytest.approx(expected.r[7])
    assert [path.read_bytes()[:4] for path in figures] == [b"%PDF"] * 4
