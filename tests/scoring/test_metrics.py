"""Each built-in metric against scikit-learn, and each `by_row` against brute force."""

from dataclasses import replace
from functools import cache, partial

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn import metrics as oracle

from mlcore import Prediction
from mlcore.components.discovery import load_plugins
from mlcore.components.metrics import metrics_for
from mlcore.scoring.intervals import interval
from mlcore.scoring.scored_rows import ScoredRows

pytestmark = pytest.mark.filterwarnings("ignore::UserWarning", "ignore::RuntimeWarning:sklearn")
NUMBERS = st.integers(-1000, 1000).map(lambda value: value / 7)
SEEDS = st.integers(0, 2**31)


@cache
def builtins(classes, positive="b"):
    return metrics_for(load_plugins().registry, "abcde"[:classes], positive, rank_by="")


def rows_of(actual, *prediction, folds=1):
    rows = np.arange(len(actual))
    return ScoredRows(actual, Prediction(*prediction), rows % folds, rows)


def classified(seed, rows, classes, folds=1):
    """Labels and probabilities that know something, with ties, zeros and absent classes."""
    random = np.random.default_rng(seed)
    actual = random.choice(classes, rows, p=random.dirichlet(np.full(classes, 2)))
    votes = random.multinomial(4, np.full(classes, 1 / classes), rows)
    votes[np.arange(rows), actual] += random.integers(2, size=rows)
    shares = votes / votes.sum(axis=1, keepdims=True)
    return rows_of(actual, votes.argmax(axis=1), shares, folds=folds)


def values(scored, metrics):
    scores = {name: metric.score(scored) for name, metric in metrics.items()}
    return {name: np.nan if score is None else score for name, score in scores.items()}


@given(SEEDS, st.integers(1, 40), st.integers(2, 5), st.integers(0, 1))
def test_class_metrics_are_scikit_learns(seed, rows, classes, positive):
    scored = classified(seed, rows, classes)
    actual, shares = scored.actual, scored.prediction.class_scores
    labels, present = (actual, scored.prediction.values), np.unique(actual)
    macro = oracle.precision_recall_fscore_support(*labels, average="macro", zero_division=0)
    areas = [oracle.roc_auc_score(actual == c, shares[:, c]) for c in present if len(present) > 1]
    squares = [oracle.brier_score_loss(actual == c, shares[:, c]) for c in range(classes)]
    expected = {
        "accuracy": oracle.accuracy_score(*labels),
        "balanced_accuracy": oracle.balanced_accuracy_score(*labels),
        **dict(zip(["precision_macro", "recall_macro", "f1_macro"], macro, strict=False)),
        "mcc": oracle.matthews_corrcoef(*labels),
        "kappa": oracle.cohen_kappa_score(*labels),
        "roc_auc": np.mean(areas or [np.nan]),
        "log_loss": oracle.log_loss(actual, shares, labels=range(classes)),
        "brier": squares[1] if classes == 2 else sum(squares),
    }
    if classes == 2:
        figures = partial(oracle.precision_recall_fscore_support, *labels, zero_division=np.nan)
        precision, recall, f1, _ = figures(labels=[positive, 1 - positive])
        area = oracle.average_precision_score(actual == positive, shares[:, positive])
        expected |= {"sensitivity": recall[0], "specificity": recall[1], "f1": f1[0]}
        expected |= {"precision": precision[0], "average_precision": area if areas else np.nan}
    found = values(scored, builtins(classes, "ab"[positive]))
    assert found == pytest.approx(expected, nan_ok=True)


@given(st.lists(st.tuples(NUMBERS, NUMBERS), min_size=2, max_size=40, unique_by=lambda p: p[0]))
def test_regression_metrics_are_scikit_learns_at_any_scale(pairs):
    actual, predicted = np.array(pairs).T
    r2 = oracle.r2_score(actual, predicted)
    rmse = oracle.root_mean_squared_error(actual, predicted)
    mae = oracle.mean_absolute_error(actual, predicted)
    for scale in (1, 1e-200, 1e200):
        found = values(rows_of(actual * scale, predicted * scale), builtins(0))
        assert [found["r2"], found["rmse"] / scale, found["mae"] / scale] == pytest.approx(
            [r2, rmse, mae]
        )


def test_areas_are_means_over_the_folds_that_have_both_classes():
    scored = classified(0, 60, 2, folds=3)
    scored.actual[scored.fold == 2] = 0
    parts = [scored[scored.fold == fold] for fold in (0, 1)]
    found = values(scored, builtins(2))
    for name in ("roc_auc", "average_precision"):
        area = getattr(oracle, f"{name}_score")
        each = [area(part.actual, part.prediction.class_scores[:, 1]) for part in parts]
        assert found[name] == pytest.approx(np.mean(each))


@pytest.mark.parametrize("classes", [0, 2, 4])
def test_each_rows_influence_is_what_more_of_that_row_would_do(classes):
    rows, copies = 24, 200
    scored = classified(1, rows, classes or 5)
    if not classes:
        scored = rows_of(scored.actual * 1.5, scored.prediction.values + 0.3)
    many = np.tile(np.arange(rows), copies)
    for name, metric in builtins(classes).items():
        value = metric.score(scored)
        nudged = np.array([metric.score(scored[np.append(many, row)]) for row in range(rows)])
        expected = value + (nudged - value) * len(many)
        assert metric.pseudo_values(scored, value) == pytest.approx(expected, 0.02, 0.02), name


@given(SEEDS, st.integers(2, 40), st.integers(2, 4), st.integers(1, 3))
def test_every_metric_lies_in_its_interval_and_that_within_its_bounds(seed, rows, classes, folds):
    scored = classified(seed, rows, classes, folds)
    for metric in builtins(classes).values():
        if (value := metric.score(scored)) is not None:
            low, high = interval(metric, scored, value)
            assert metric.bounds[0] <= low <= value <= high <= metric.bounds[1]
            assert low < high or metric.needs == "probabilities"


def test_the_bootstrap_gives_a_metric_without_by_row_about_the_same_interval():
    scored = classified(2, 400, 2, folds=5)
    for name, metric in builtins(2).items():
        value = metric.score(scored)
        quick, slow = (interval(m, scored, value) for m in (metric, replace(metric, by_row=None)))
        assert np.ptp(slow) == pytest.approx(np.ptp(quick), rel=0.35), name
