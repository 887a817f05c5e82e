"""Leave-one-out through encoding and scaling, against the same splits run one by one."""

import numpy as np
import pytest

import mlcore
from mlcore.engine import predicting
from mlcore.engine.fitting import Variants
from support import add_plugin, run, sweep

CLASSIFIERS = [
    ("model=knn", "k=1,4", "weights=uniform,distance", "ties=smallest,nearest"),
    ("model=knn", "k=3", "metric=manhattan", "features=auto,raw,minmax"),
    ("model=stump", "features=auto,standard"),
    ("model=rule", "features=auto,standard"),
    ("model=svm", "C=0.3,10"),
    ("model=svm", "kernel=rbf", "class_weight=balanced"),
    ("model=baseline",),
]
REGRESSORS = [
    ("model=knn", "k=1,4", "weights=uniform,distance"),
    ("model=ols", "features=auto,standard"),
    ("model=ridge", "alpha=0.01,10"),
    ("model=svm", "kernel=linear,rbf"),
    ("model=baseline",),
]
FORMS = ["gaps", "ties", "separable", "wide", "dates"]


def awkward_table(form, task, seed, rows=24):
    """One row alone holds a category, a gap, a class, and the only odd value of a column."""
    random = np.random.default_rng([seed, FORMS.index(form)])
    numbers = random.normal(size=(rows, 30 if form == "wide" else 3))
    category = random.integers(3, size=rows).astype(float)
    score = numbers[:, 0] + category / 2 + (0 if form == "separable" else random.normal(size=rows))
    if form == "ties":
        numbers = numbers.round()
    if form != "wide":
        numbers[random.random(rows) < 0.15, 0] = np.nan
        category[random.random(rows) < 0.1] = np.nan
    numbers[:, 1] = 1000 * numbers[:, 1] + 1e5
    numbers[5, 2], category[7] = np.nan, 3
    columns = {"kind": category, "odd": 2.5 * (np.arange(rows) == 9)}
    columns |= {f"x{i}": column for i, column in enumerate(numbers.T)}
    if form == "dates":
        columns["day"] = 19_000 + 7.0 * random.integers(60, size=rows)
        columns["day"][11] += 1
    y = score
    if task == "classification":
        y = np.digitize(score, np.quantile(score, [[0.5], [0.3, 0.7]][seed % 2]))
        y[13] = 5 if form != "separable" else y[13]
    return mlcore.make_dataset(
        np.column_stack(list(columns.values())),
        y,
        task=task,
        columns=list(columns),
        categories={"kind": "abcd"},
        dates=["day"] if form == "dates" else [],
        mixed_units=True,
    )


@pytest.fixture
def fits(monkeypatch):
    """One entry for each fold that the engine fits."""
    fitted, fit = [], Variants.fit
    monkeypatch.setattr(Variants, "fit", lambda *given: fitted.append(1) or fit(*given))
    return fitted


def assert_equals_the_plain_loop(overrides, data, monkeypatch):
    quick = sweep("evaluator=loo", *overrides, data=data)
    with monkeypatch.context() as patch:
        patch.setattr(predicting, "leave_one_out", lambda *_: None)
        plain = sweep("evaluator=loo", *overrides, data=data)
    tolerance = {"model=svm": 0.02, "model=logistic": 1e-4}.get(overrides[0], 1e-7)
    for ours, theirs in zip(quick, plain, strict=True):
        assert ours.learned == theirs.learned
        ours, theirs = ours.predictions, theirs.predictions
        close = {"rtol": tolerance, "atol": tolerance}
        if data.schema.classes:
            np.testing.assert_array_equal(ours.predicted, theirs.predicted)
            np.testing.assert_allclose(ours.class_scores, theirs.class_scores, **close)
        else:
            np.testing.assert_allclose(ours.predicted, theirs.predicted, **close)


@pytest.mark.parametrize(
    ("form", "seed"),
    [("gaps", 0), *(pytest.param(form, 1, marks=pytest.mark.slow) for form in FORMS[1:])],
)
@pytest.mark.parametrize(
    ("task", "overrides"),
    [("classification", own) for own in CLASSIFIERS] + [("regression", own) for own in REGRESSORS],
    ids=lambda value: value if isinstance(value, str) else " ".join(value),
)
def test_every_shortcut_equals_the_plain_loop(task, overrides, form, seed, monkeypatch):
    assert_equals_the_plain_loop(overrides, awkward_table(form, task, seed), monkeypatch)


def of_two_classes(form, rows):
    data = awkward_table(form, "regression", 0, rows)
    described = {key: getattr(data.schema, key) for key in ("columns", "categories", "dates")}
    return mlcore.make_dataset(data.X, data.y > np.median(data.y), mixed_units=True, **described)


@pytest.mark.parametrize("form", FORMS)
def test_logistic_equals_the_plain_loop(form, monkeypatch):
    overrides = ("model=logistic", "C=0.01,1,30")
    assert_equals_the_plain_loop(overrides, of_two_classes(form, 30), monkeypatch)


def test_logistic_refits_only_the_odd_rows(fits):
    run("evaluator=loo", "model=logistic", data=of_two_classes("gaps", 150))
    assert 1 <= len(fits) <= 10


@pytest.mark.parametrize("model", ["knn", "stump", "rule", "svm", "baseline", "ols", "ridge"])
def test_only_the_odd_rows_are_refitted(model, fits):
    task = "regression" if model in ("ols", "ridge") else "classification"
    run("evaluator=loo", model=model, data=awkward_table("gaps", task, 0, rows=80))
    assert 1 <= len(fits) <= 10


def test_a_class_that_leaves_with_its_row_scores_nothing():
    result = run("evaluator=loo", "model=knn", data=awkward_table("gaps", "classification", 0))
    assert result.predictions.class_scores[13, -1] == 0
    np.testing.assert_allclose(result.predictions.class_scores.sum(axis=1), 1)


PEAK_SCALING = """
    import numpy as np
    import mlcore

    class ByPeak:
        mixed_units = False

        def fit(self, X, y):
            self.peak_ = np.abs(X).max(axis=0)

        def transform(self, X):
            return X / self.peak_

        def left_out_scaling(self, X):
            second, first = np.sort(np.abs(X), axis=0)[-2:]
            return np.zeros(X.shape), np.where(np.abs(X) == first, second, first)

    @mlcore.hookimpl
    def register_features(register):
        register(ByPeak, "by_peak")
"""


def test_a_plugins_step_can_offer_the_shortcut(monkeypatch, fits):
    add_plugin(monkeypatch, PEAK_SCALING)
    data = mlcore.component("dataset", "wine").take(np.arange(178) % 3 == 0)
    assert_equals_the_plain_loop(("model=knn", "features=by_peak"), data, monkeypatch)
    assert len(fits) == len(data) + 1


def test_a_step_without_a_shortcut_is_fitted_for_every_row(fits):
    data = awkward_table("gaps", "classification", 0)
    run("evaluator=loo", "model=knn", "features=pca", data=data)
    assert len(fits) == len(data)
