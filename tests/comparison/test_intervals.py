import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.stats import binomtest

import mlcore
from mlcore.scoring import metrics
from mlcore.scoring.intervals import intervals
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


def test_a_stored_run_has_the_interval_that_it_had_when_made():
    result = run("dataset=diabetes")
    assert intervals(mlcore.Result.read(result.dir)) == intervals(result)


@pytest.mark.parametrize("overrides", [["evaluator=resub"], ["dataset=line", "test_size=1"]])
def test_there_is_no_interval_on_training_rows_or_on_one_row(overrides):
    assert intervals(run(*overrides)) == {}


@pytest.mark.parametrize("scale", [0, 1e-200, 1e200])
def test_errors_of_any_size_get_finite_intervals(scale):
    y = np.random.RandomState(0).normal(size=40) * scale
    result = run("model=baseline", task="regression", data=(np.arange(40), y))
    assert np.isfinite([*intervals(result).values()]).all()


@given(st.lists(st.tuples(st.integers(0, 3), st.integers(0, 3)), min_size=2))
def test_every_class_metric_lies_in_an_interval_of_some_width(pairs):
    actual, predicted = np.array(pairs).T
    schema = mlcore.Schema(classes=tuple("abcd"))
    result = mlcore.Result(
        metrics=metrics.score(actual, predicted, schema),
        confusion=metrics.confusion(actual, predicted, schema.classes),
        evaluation={"on_training_rows": False, "grouped": False, "distinct_rows": len(pairs)},
    )
    found = intervals(result)
    for name, value in result.metrics.items():
        low, high = found[name]
        assert 0 <= low <= value <= high <= 1
        assert low < high


def test_a_rare_class_widens_the_interval_of_balanced_accuracy():
    random = np.random.RandomState(0)
    y = np.arange(2000) % 100 == 0
    found = intervals(run("evaluator=loo", data=(3 * y + random.normal(size=2000), y)))
    assert np.ptp(found["balanced_accuracy"]) > 10 * np.ptp(found["accuracy"])


def test_the_command_prints_the_interval_beside_the_headline(cli):
    assert "37 of 38 right; 95% interval 0.8651 to 0.9953" in cli("tracking=none").stdout
