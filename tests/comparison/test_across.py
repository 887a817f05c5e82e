import csv
import io

import numpy as np
import pytest
from scipy import stats

import mlcore
from mlcore.scoring.significance import holm
from support import run, sweep


def test_several_seeds_get_mean_ranks_and_scipys_tests():
    found = mlcore.compare(sweep("dataset=diabetes", "model=baseline,knn,ols", "seed=range(8)"))
    scores = np.array([[result.score for result in row] for row in found.results])
    assert found.datasets == [f"seed={seed}" for seed in range(8)]
    assert found.methods == ["model=ols", "model=knn", "model=baseline"]
    assert found.mean_ranks == pytest.approx(stats.rankdata(-scores, axis=1).mean(axis=0))
    assert found.friedman_p == pytest.approx(stats.friedmanchisquare(*scores.T).pvalue)
    pairs = [stats.wilcoxon(scores[:, a], scores[:, b]).pvalue for a, b in [(0, 1), (0, 2), (1, 2)]]
    assert [p for *_, p in found.pairs] == pytest.approx(holm(np.array(pairs), 3))
    assert "splits of the same rows" in repr(found)


def test_ranks_follow_a_metric_where_lower_is_better():
    results = sweep("dataset=diabetes,line", "model=baseline,ols", "rank_by=mae")
    found = mlcore.compare(results)
    assert (found.methods, found.mean_ranks) == (["model=ols", "model=baseline"], [1, 2])
    assert found.friedman_p is None


def test_more_seeds_of_two_datasets_are_not_taken_for_more_datasets():
    found = mlcore.compare(sweep("dataset=iris,wine", "model=baseline,knn", "seed=range(4)"))
    assert len(found.datasets) == 8
    assert found.pairs == [("model=knn", "model=baseline", 0.5)]


def test_separate_runs_are_arranged_and_a_method_that_lacks_a_dataset_is_left_out():
    runs = [run(dataset=d, model=m) for d in ("iris", "wine") for m in ("baseline", "knn")]
    found = mlcore.compare(runs, run(model="stump"))
    assert [name.split()[0] for name in found.datasets] == ["dataset=iris", "dataset=wine"]
    assert found.results == [[runs[1], runs[0]], [runs[3], runs[2]]]
    assert "model=stump" in found.notes[0]


def test_methods_that_always_tie_do_not_differ():
    found = mlcore.compare(
        sweep("dataset=line", "model=ridge", "alpha=1,1.0000000000000002", "seed=0,1")
    )
    assert (found.mean_ranks, found.pairs[0][2]) == ([1.5, 1.5], 1)


@pytest.mark.slow
def test_the_command_prints_a_table_for_a_paper(cli):
    results = sweep("dataset=iris,wine", "model=knn,baseline")
    (record,) = cli.json("compare")
    assert record["datasets"][1]["scores"] == [result.score for result in results[2:]]
    header, iris, *_ = csv.reader(io.StringIO(cli("compare", "output=csv").stdout))
    assert float(iris[header.index("model=knn")]) == pytest.approx(results[0].score, abs=1e-4)
    assert r"\begin{tabular}" in cli("compare", results[0].id, results[1].id, "output=latex").stdout
