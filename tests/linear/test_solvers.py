"""The linear models against scikit-learn, and each of their shortcuts against a plain loop."""

from functools import cache

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from sklearn import linear_model
from sklearn.base import clone

import mlcore
from support import run, sweep

seeds = st.integers(0, 2**32 - 1)


@cache
def default(name):
    return mlcore.component("model", name)


def build(name, **parameters):
    return clone(default(name)).set_params(**parameters)


def awkward_frame(seed, classes=0):
    """Gaps, a category of one row, a nearly constant column; at times wide, at times separable."""
    random = np.random.default_rng(seed)
    rows, width = random.choice([(30, 3), (40, 5), (14, 20)])
    numbers = random.normal(size=(rows, width)) * np.geomspace(0.1, 100, width)
    frame = pd.DataFrame(numbers).add_prefix("x")
    signal = 10 * numbers[:, 0] + random.choice([0, 1]) * random.normal(size=rows)
    frame.loc[random.choice(rows, 4), "x1"] = np.nan
    frame["kind"] = ["alone", *random.choice(["a", "b", "c"], rows - 1)]
    frame["spike"] = 2.5 + 7 * (np.arange(rows) == 3)
    frame["y"] = pd.qcut(signal, classes, list("pqr")[:classes]).astype(str) if classes else signal
    return frame


def awkward_matrix(seed, classes=0):
    frame = awkward_frame(seed, classes)
    y = frame.pop("y").to_numpy()
    return pd.get_dummies(frame).fillna(0).to_numpy(float), y


@given(seeds, st.sampled_from([1e-3, 1, 1e3]))
def test_ridge_equals_scikit_learn(seed, alpha):
    X, y = awkward_matrix(seed)
    ours, theirs = build("ridge", alpha=alpha), linear_model.Ridge(alpha, solver="svd")
    assert ours.fit(X, y).coef_ == pytest.approx(theirs.fit(X, y).coef_, abs=1e-6)
    assert ours.intercept_ == pytest.approx(theirs.intercept_, abs=1e-6)


@given(seeds, st.sampled_from([1e-3, 0.03, 1]))
def test_lasso_meets_the_conditions_of_an_optimum(seed, alpha):
    X, y = awkward_matrix(seed)
    model = build("lasso", alpha=alpha).fit(X, y)
    slopes, kept = (y - model.predict(X)) @ X / len(y), model.coef_ != 0
    assert slopes[kept] == pytest.approx(alpha * np.sign(model.coef_[kept]), rel=1e-3)
    assert (abs(slopes[~kept]) <= alpha * (1 + 1e-3)).all()


def test_lasso_equals_scikit_learn_and_says_when_nothing_is_left():
    data = mlcore.component("dataset", "diabetes")
    theirs = linear_model.Lasso(2, tol=1e-12, max_iter=10**5).fit(data.X, data.y)
    ours = build("lasso", alpha=2).fit(data.X, data.y)
    assert ours.coef_ == pytest.approx(theirs.coef_, abs=1e-5)
    assert ours.notes_ == []
    assert "every coefficient to zero" in build("lasso", alpha=1e9).fit(data.X, data.y).notes_[0]


@pytest.mark.parametrize("name", ["ridge", "lasso"])
def test_no_penalty_is_least_squares(name):
    X, y = awkward_matrix(1)
    assert build(name, alpha=0).fit(X, y).coef_ == pytest.approx(build("ols").fit(X, y).coef_)


@pytest.mark.filterwarnings("ignore:.*(Line Search|line search)")
@given(seeds, st.sampled_from([2, 3]), st.sampled_from([0.01, 1, 100]), st.booleans())
def test_logistic_equals_scikit_learn(seed, classes, C, is_balanced):
    X, y = awkward_matrix(seed, classes)
    X, y = X[np.argsort(y)[3:]], np.sort(y)[3:]
    shared = {"C": C, "class_weight": "balanced" if is_balanced else None}
    theirs = linear_model.LogisticRegression(solver="newton-cg", tol=1e-11, **shared).fit(X, y)
    ours = build("logistic", **shared).fit(X, y)
    assert ours.predict_proba(X) == pytest.approx(theirs.predict_proba(X), abs=1e-4)
    assert ours.notes_ == []


def test_logistic_with_thousands_of_coefficients_equals_scikit_learn():
    X, y = np.random.default_rng(0).normal(size=(40, 900)), np.arange(40) % 3
    theirs = linear_model.LogisticRegression(tol=1e-9).fit(X[:30], y[:30])
    ours = build("logistic").fit(X[:30], y[:30])
    assert ours.predict_proba(X) == pytest.approx(theirs.predict_proba(X), abs=0.02)
    assert "told apart perfectly" in build("logistic", C=None).fit(X, y).notes_[0]


@pytest.mark.parametrize("classes", [2, 3])
def test_only_separable_rows_earn_the_note_about_them(classes):
    random = np.random.default_rng(0)
    X, y = random.normal(size=(200, 2)), random.integers(classes, size=200)
    assert build("logistic", C=None).fit(X, y).notes_ == []
    for giveaway in (y, np.arange(200) == 0):
        (note,) = build("logistic", C=None).fit(np.column_stack([X, giveaway]), y).notes_
        assert "told apart perfectly" in note


@pytest.mark.parametrize(
    ("name", "key", "values", "classes"),
    [
        ("ridge", "alpha", [10, 0, 0.01, 1], 0),
        ("lasso", "alpha", [0.01, 0, 1, 0.1], 0),
        ("logistic", "C", [1, None, 0.01, 100], 2),
        ("logistic", "C", [1, None, 0.01, 100], 3),
    ],
)
@settings(max_examples=25)
@given(seed=seeds)
def test_penalties_fitted_together_give_what_each_gives_alone(name, key, values, classes, seed):
    X, y = awkward_matrix(seed, classes)
    unseen = X + np.random.default_rng(seed).normal(size=X.shape) / 10
    variants = [build(name, **{key: value}) for value in values]
    variants[0].fit_variants(X, y, variants)
    together = variants[0].predict_variants(unseen, variants)
    for value, variant, output in zip(values, variants, together, strict=True):
        alone = build(name, **{key: value}).fit(X, y)
        if classes:
            assert output.class_scores == pytest.approx(alone.predict_proba(unseen), abs=1e-4)
        else:
            assert output == pytest.approx(alone.predict(unseen), abs=1e-5)
        assert getattr(variant, "notes_", None) == getattr(alone, "notes_", None)


@pytest.mark.parametrize(
    "overrides",
    [
        ["model=ols"],
        ["model=ols", "fit_intercept=false"],
        ["model=ridge", "alpha=0.1,30"],
        ["model=ridge", "alpha=1e-13"],
    ],
)
@pytest.mark.parametrize("seed", range(5))
def test_leaving_one_out_equals_a_fit_for_each_row(overrides, seed):
    frame = awkward_frame(seed)
    table = {"data": frame, "target": "y"}
    quick = sweep(*overrides, "evaluator=loo", **table)
    plain = sweep(*overrides, "evaluator=kfold", f"folds={len(frame)}", **table)
    for ours, loop in zip(quick, plain, strict=True):
        expected = np.array(loop.predictions.predicted)[np.argsort(loop.predictions.row)]
        assert list(ours.predictions.predicted) == pytest.approx(expected, rel=1e-7, abs=1e-7)


@pytest.mark.parametrize("name", ["ols", "ridge"])
def test_leaving_one_out_of_a_real_table_takes_few_fits(name, shared_data, monkeypatch):
    estimator, fits = type(build(name)), []
    fit = estimator.fit
    monkeypatch.setattr(estimator, "fit", lambda *given: fits.append(1) or fit(*given))
    run("dataset=table", f"path={shared_data}/studies/insurance.csv", "evaluator=loo", model=name)
    assert len(fits) <= 3


@pytest.mark.parametrize("settings", [{}, {"alpha": 0.002, "scale_target": True}])
def test_lasso_need_not_depend_on_the_unit_of_the_target(settings):
    data = mlcore.component("dataset", "diabetes")
    large, small = (build("lasso", **settings).fit(data.X, data.y * unit) for unit in (1, 1e-6))
    assert small.coef_ * 1e6 == pytest.approx(large.coef_)
    assert 0 < np.count_nonzero(small.coef_) < 10
    theirs = linear_model.Lasso(large.alpha_, tol=1e-12, max_iter=10**5).fit(data.X, data.y)
    assert large.coef_ == pytest.approx(theirs.coef_, rel=1e-5)
