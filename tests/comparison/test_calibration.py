"""Seeded simulations: the real engine, on data where the truth is known."""

from dataclasses import replace

import numpy as np
import pytest
from scipy.stats import norm

import mlcore
from mlcore.comparison import compare_results
from mlcore.components.declaration import Component
from mlcore.components.discovery import load_plugins
from mlcore.config.validation import check_config
from mlcore.engine.batches import run_batch
from mlcore.engine.fold_cache import FoldCache

EVALUATORS = {
    "holdout": {"name": "holdout", "test_size": 0.5},
    "swap": {"name": "swap", "test_size": 0.5},
    "loo": {"name": "loo"},
    "kfold": {"name": "kfold"},
    "repeated": {"name": "kfold", "repeats": 2},
}


class OneColumn:
    """Predicts from one column alone, less an offset that it learns."""

    def __init__(self, context, column: int = 0):
        self.column, self.has_classes = column, bool(context.schema.classes)

    def fit(self, X, y):
        self.offset = np.mean(X[:, self.column] - y)

    def predict(self, X):
        return self._decide(X[:, self.column] - self.offset)

    def leave_one_out(self, X, y):
        gaps = X[:, self.column] - y
        return self._decide(X[:, self.column] - (gaps.sum() - gaps) / (len(y) - 1))

    def _decide(self, values):
        return (values > 0.5).astype(int) if self.has_classes else values


@pytest.fixture(scope="module")
def simulate():
    """Run a model on each column; a column is the target plus noise of its own size."""
    registry = load_plugins().registry
    registry.add(Component("model", "one_column", OneColumn))

    def simulate(seed, task, evaluator, noise, rows=80, groups=None):
        random = np.random.RandomState(seed)
        y = random.randint(2, size=rows) if task == "classification" else random.normal(size=rows)
        X = y[:, None] + random.normal(size=(rows, len(noise))) * noise
        data = mlcore.make_dataset(X, y, task=task)
        if groups:
            copies = np.repeat(np.arange(groups), rows // groups)
            data = replace(data.take(copies), rows=np.arange(rows), unused={"group": copies})
        base = {"dataset": "iris", "features": "raw", "evaluator": evaluator, "seed": seed}
        models = [{"name": "one_column", "column": column} for column in range(len(noise))]
        configs = [check_config({**base, "model": model}, registry) for model in models]
        jobs = [mlcore.Result(config=config) for config in configs]
        return [outcome.result for outcome in run_batch(jobs, FoldCache(data, registry))]

    return simulate


def share_called(trials):
    return np.mean([bool(compare_results(runs).having("worse", "mixed")) for runs in trials])


@pytest.mark.slow
@pytest.mark.parametrize("task", ["classification", "regression"])
@pytest.mark.parametrize("evaluator", EVALUATORS)
@pytest.mark.parametrize(("models", "trials"), [(2, 400), (12, 150)])
def test_equally_good_models_are_told_apart_in_at_most_about_5_percent_of_trials(
    simulate, task, evaluator, models, trials
):
    runs = (simulate(seed, task, EVALUATORS[evaluator], [0.7] * models) for seed in range(trials))
    # The allowance is one and a half standard errors of the simulation itself.
    assert share_called(runs) <= 0.05 + 1.5 * np.sqrt(0.05 * 0.95 / trials)


@pytest.mark.parametrize("task", ["classification", "regression"])
@pytest.mark.parametrize("evaluator", EVALUATORS)
def test_a_much_better_model_is_found(simulate, task, evaluator):
    runs = (simulate(seed, task, EVALUATORS[evaluator], [0.3, 1.5], 200) for seed in range(10))
    assert share_called(runs) >= 0.8


@pytest.mark.parametrize("evaluator", [{"name": "kfold", "folds": 2}, {"name": "holdout"}])
def test_copies_of_a_row_within_a_group_are_not_taken_for_more_evidence(simulate, evaluator):
    grouped = {**evaluator, "groups": "group"}
    runs = (simulate(seed, "regression", grouped, [1, 1], 400, groups=20) for seed in range(60))
    assert share_called(runs) <= 0.1


def test_runs_of_like_rows_over_time_are_not_taken_for_more_evidence(simulate):
    rolling = {"name": "rolling"}
    runs = (simulate(seed, "regression", rolling, [1, 1], 600, groups=30) for seed in range(60))
    assert share_called(runs) <= 0.1


@pytest.mark.slow
@pytest.mark.parametrize(
    ("task", "evaluator", "groups"),
    [
        ("classification", EVALUATORS["holdout"], None),
        ("classification", {"name": "kfold", "folds": 3, "repeats": 3}, None),
        ("regression", EVALUATORS["holdout"], None),
        ("regression", {"name": "kfold", "folds": 3, "repeats": 3}, None),
        ("regression", {"name": "kfold", "groups": "group"}, 50),
        ("classification", {"name": "holdout", "test_size": 0.5, "groups": "group"}, 50),
    ],
)
def test_intervals_hold_the_true_score_at_least_about_95_percent_of_the_time(
    simulate, task, evaluator, groups
):
    truth = {"r2": 0.75, "rmse": 0.5, "mae": 0.5 * np.sqrt(2 / np.pi)}
    if task == "classification":
        right = norm.cdf(1)
        truth = dict.fromkeys(["accuracy", "f1_macro", "f1"], right)
        truth |= dict.fromkeys(["mcc", "kappa"], 2 * right - 1)
    ends = np.array(
        [
            [result.intervals[name] for name in truth]
            for seed in range(200)
            for result in simulate(seed, task, evaluator, [0.5], 200, groups)
        ]
    )
    low, high, true = ends[..., 0], ends[..., 1], np.array([*truth.values()])
    assert ((low <= true) & (true <= high)).mean(axis=0).min() >= 0.92
    # Nor are they needlessly wide: the honest width is about four standard deviations.
    assert ((high - low).mean(axis=0) < 8 * ((low + high) / 2).std(axis=0)).all()
