"""Each one-pass leave-one-out against refitting for every row."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from sklearn.base import clone

import mlcore


def plain_loop(model, X, y):
    fits = (clone(model).fit(np.delete(X, row, 0), np.delete(y, row)) for row in range(len(y)))
    return np.array([fitted.predict(X[[row]])[0] for row, fitted in enumerate(fits)])


@st.composite
def awkward_tables(draw):
    """Heavy ties, repeated rows and columns, constants, outliers, offsets and small classes."""
    random = np.random.default_rng(draw(st.integers(0, 2**32 - 1)))
    rows, width = random.integers(2, 16), random.integers(1, 5)
    X = random.integers(0, random.choice([2, 3, 6, 200]), (rows, width))
    extras = [X[:, 0], X.max() - X[:, 0], np.full(rows, 7), 255 * (np.arange(rows) == 1)]
    X = np.column_stack([X, *(column for column in extras if random.random() < 0.25)])
    X = random.permutation(X, axis=1)
    forms = [X.astype(np.uint8), X.astype(np.float32) / 8, X + 1e8, X * 0.1, -X]
    return forms[random.integers(len(forms))], random.integers(0, random.integers(1, 6), rows)


@pytest.mark.parametrize(
    ("name", "parameters"),
    [("stump", {}), ("stump", {"positive": "0"}), ("rule", {}), ("rule", {"feature": 0})],
)
@settings(max_examples=150)
@given(awkward_tables())
def test_classifiers_equal_the_plain_loop(name, parameters, table):
    model = mlcore.component("model", name, **parameters)
    predicted = model.leave_one_out(*table)
    assert predicted is None or predicted.tolist() == plain_loop(model, *table).tolist()


@settings(max_examples=150)
@given(awkward_tables(), st.booleans())
def test_ols_equals_the_plain_loop(table, fit_intercept):
    X, y = table[0], table[1] / 3
    model = mlcore.component("model", "ols", fit_intercept=fit_intercept)
    predicted = model.leave_one_out(X, y)
    assert predicted is None or predicted == pytest.approx(plain_loop(model, X, y), 1e-5, 1e-5)


@pytest.mark.parametrize(
    ("dataset", "name"), [("iris", "stump"), ("iris", "rule"), ("line", "ols")]
)
def test_ordinary_data_needs_no_refit_and_leaves_the_model_unfitted(dataset, name, monkeypatch):
    data = mlcore.component("dataset", dataset)
    model = mlcore.component("model", name, data=data)
    expected = plain_loop(model, data.X, data.y)
    monkeypatch.setattr(type(model), "fit", lambda *_: pytest.fail("refitted"))
    assert model.leave_one_out(data.X, data.y) == pytest.approx(expected, abs=1e-12)
    assert not hasattr(model, "n_features_in_")


def test_ols_refits_a_row_of_leverage_one():
    random = np.random.default_rng(0)
    X, y = np.column_stack([random.normal(size=20), np.arange(20) == 3]), random.normal(size=20)
    model = mlcore.component("model", "ols")
    assert model.leave_one_out(X, y) == pytest.approx(plain_loop(model, X, y), abs=1e-12)


def test_ols_keeps_its_shortcut_with_dependent_columns():
    random = np.random.default_rng(0)
    celsius, y = random.normal(20, 5, 30), random.normal(size=30)
    X = np.column_stack([celsius, celsius + 273.15, np.eye(3)[np.arange(30) % 3]])
    model = mlcore.component("model", "ols")
    assert model.leave_one_out(X, y) == pytest.approx(plain_loop(model, X, y), abs=1e-10)


def test_ols_declines_when_every_row_is_fitted_exactly():
    X = np.random.default_rng(0).normal(size=(5, 9))
    assert mlcore.component("model", "ols").leave_one_out(X, np.arange(5.0)) is None
