from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from scipy.stats import binomtest

import mlcore
from mlcore.comparison.stored_metrics import intervals
from support import right, run, sweep


def test_accuracy_gets_wilsons_interval():
    result = run("dataset=wine", "features=raw")
    expected = binomtest(*right(result)).proportion_ci(method="wilson")
    assert intervals(result)["accuracy"] == pytest.approx(tuple(expected))


@pytest.mark.parametrize("dataset", ["breast_cancer", "diabetes"])
def test_repeats_do_not_narrow_an_interval(dataset):
    results = sweep(dataset=dataset, evaluator="kfold", repeats=[1, 9])
    once, repeated = (np.ptp(intervals(result)[result.headline]) for result in results)
    assert repeated == pytest.approx(once, rel=0.2)


@pytest.mark.parametrize("dataset", ["breast_cancer", "diabetes"])
def test_a_run_that_stored_no_intervals_gets_the_same_ones(dataset):
    result = run(dataset=dataset, evaluator="kfold")
    stored = replace(mlcore.Result.read(result.dir), intervals={})
    assert intervals(stored) == intervals(result)
    assert result.intervals.keys() == result.metrics.keys()


def test_cross_validation_counts_each_row_as_half():
    result = run("model=baseline", "evaluator=kfold", data=(np.arange(100), np.arange(100) < 60))
    assert result.intervals["accuracy"] == pytest.approx(
        tuple(binomtest(30, 50).proportion_ci(method="wilson"))
    )


@pytest.mark.parametrize("task", ["classification", "regression"])
def test_copies_within_a_group_do_not_narrow_the_interval_of_a_holdout(task):
    random = np.random.RandomState(0)
    frame = pd.DataFrame({"person": np.arange(200), "x": random.normal(size=200)})
    frame["y"] = frame.x + random.normal(size=200)
    if task == "classification":
        frame["y"] = frame.y > 0
    runs = (
        run("model=tree", "groups=person", "max_depth=1", data=pd.concat([frame] * copies))
        for copies in (2, 20)
    )
    few, many = (np.ptp(result.intervals[result.headline]) for result in runs)
    assert many == pytest.approx(few, rel=0.1)


@pytest.mark.parametrize("overrides", [["evaluator=resub"], ["dataset=line", "test_size=1"]])
def test_there_is_no_interval_on_training_rows_or_on_one_row(overrides):
    assert intervals(run(*overrides)) == {}


@pytest.mark.parametrize("scale", [0, 1e-200, 1e200])
def test_errors_of_any_size_get_finite_intervals(scale):
    y = np.random.RandomState(0).normal(size=40) * scale
    result = run("model=baseline", task="regression", data=(np.arange(40), y))
    assert np.isfinite([*intervals(result).values()]).all()


def test_a_rare_class_widens_the_interval_of_balanced_accuracy():
    random = np.random.RandomState(0)
    y = np.arange(2000) % 100 == 0
    found = intervals(run("evaluator=loo", data=(3 * y + random.normal(size=2000), y)))
    assert np.ptp(found["balanced_accuracy"]) > 10 * np.ptp(found["accuracy"])


def test_the_command_prints_the_interval_beside_the_headline(cli):
    assert "0.8651 to 0.9953" in cli("tracking=none").stdout


def test_a_share_of_some_rows_gets_wilsons_interval_on_those_rows():
    result = run("dataset=breast_cancer", "features=raw", "positive=malignant")
    row = result.confusion["labels"].index("malignant")
    matrix = np.array(result.confusion["matrix"])
    for name, among in {"sensitivity": matrix[row], "precision": matrix[:, row]}.items():
        expected = binomtest(among[row], among.sum()).proportion_ci(method="wilson")
        assert result.intervals[name] == pytest.approx(tuple(expected))
