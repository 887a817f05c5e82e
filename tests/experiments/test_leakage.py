"""No test row may influence anything that is fitted."""

import sys

import numpy as np
import pytest

import mlcore
from mlcore.components.discovery import load_plugins
from support import add_plugin, run

SPY = """
    import mlcore
    from sklearn.base import BaseEstimator, TransformerMixin

    # Column 0 numbers the rows. Each entry is the rows fitted on, then the rows transformed later.
    LOG = []

    class Spy(TransformerMixin, BaseEstimator):
        def __init__(self, stateless=False):
            self.stateless = stateless

        def fit(self, X, y=None):
            self.entry_ = (set(X[:, 0].tolist()), set())
            LOG.append(self.entry_)
            return self

        def fit_transform(self, X, y=None):
            self.fit(X)
            return X

        def transform(self, X):
            self.entry_[1].update(X[:, 0].tolist())
            return X

    def leaky(data):
        yield mlcore.Split(range(1, len(data)), [0, 1])

    @mlcore.hookimpl
    def register_features(register):
        register(Spy, name="spy")

    @mlcore.hookimpl
    def register_evaluators(register):
        register(leaky)
"""
ROWS = 40
EVALUATORS = ["holdout", "swap", "loo", "kfold", "curve", "rolling"]


@pytest.fixture
def data():
    random = np.random.default_rng(0)
    return np.c_[np.arange(1, ROWS + 1), random.normal(size=(ROWS, 2))], np.arange(ROWS) % 2


@pytest.fixture(autouse=True)
def spy(monkeypatch):
    add_plugin(monkeypatch, SPY, "spying")


def spied():
    return sys.modules["mlcore_plugin_spying"].LOG


def test_every_built_in_evaluator_is_spied_on():
    built_in = {c.name for c in load_plugins().registry.components("evaluator")}
    assert built_in == {*EVALUATORS, "resub", "leaky"}


@pytest.mark.parametrize("evaluator", EVALUATORS)
def test_features_are_fitted_on_training_rows_only(data, evaluator):
    result = run("features=spy", f"evaluator={evaluator}", "k=1", data=data)
    assert all(len(fitted) < ROWS for fitted, _ in spied())
    predictions = result.predictions
    for fold in set(predictions.fold):
        tested = set((predictions.row[predictions.fold == fold] + 1).tolist())
        steps = [fitted for fitted, later in spied() if later == tested]
        assert steps
        assert all(not fitted & tested for fitted in steps)


def test_the_spy_sees_the_overlap_of_resub(data):
    run("features=spy", "evaluator=resub", data=data)
    assert all(fitted == tested for fitted, tested in spied())


@pytest.mark.parametrize(
    "choice", ["tune.k=[1,3]", "decision_threshold=auto", "calibrate=sigmoid", "calibrate=isotonic"]
)
@pytest.mark.parametrize("split", ["shuffle=true", "shuffle=false", "time=x1"])
def test_nothing_that_is_chosen_sees_the_outer_test_rows(data, choice, split):
    result = run("features=spy", choice, split, data=data)
    outer = set((result.predictions.row + 1).tolist())
    assert len(spied()) > 5
    assert all(not fitted & outer for fitted, _ in spied())
    assert spied()[-1][1] == outer


@pytest.mark.parametrize("choice", ["tune.k=[1,3]", "decision_threshold=auto"])
def test_choices_over_time_are_tried_on_later_rows_only(data, choice):
    run("features=spy", "shuffle=false", choice, data=data)
    assert all(max(fitted) < min(later) for fitted, later in spied())


def test_a_step_that_claims_to_learn_nothing_is_shown_no_rows_to_learn_from(data):
    run("features=spy", "stateless=true", "evaluator=loo", data=data)
    assert [fitted for fitted, _ in spied()] == [{0}]


def test_an_evaluator_that_leaks_is_refused(data):
    with pytest.raises(mlcore.RunFailed, match="test row among the training rows"):
        run("evaluator=leaky", data=data)
