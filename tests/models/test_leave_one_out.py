"""Each one-pass leave-one-out against refitting for every row."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import mlcore
from left_out import assert_shortcut_is_exact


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
    assert_shortcut_is_exact([model], *table, tolerance=1e-6)


@settings(max_examples=150)
@given(awkward_tables(), st.booleans())
def test_ols_equals_the_plain_loop(table, fit_intercept):
    model = mlcore.component("model", "ols", fit_intercept=fit_intercept)
    assert_shortcut_is_exact([model], table[0], table[1] / 3, tolerance=1e-5)


@pytest.mark.parametrize(
    ("dataset", "name"),
    [
        ("iris", "stump"),
        ("iris", "rule"),
        ("iris", "baseline"),
        ("line", "ols"),
        ("line", "baseline"),
    ],
)
def test_ordinary_data_needs_hardly_a_refit(dataset, name):
    data = mlcore.component("dataset", dataset)
    model = mlcore.component("model", name, data=data)
    assert assert_shortcut_is_exact([model], data.X, data.y) >= len(data) - 2


def test_ols_doubts_a_row_of_leverage_one():
    random = np.random.default_rng(0)
    X, y = np.column_stack([random.normal(size=20), np.arange(20) == 3]), random.normal(size=20)
    assert assert_shortcut_is_exact([mlcore.component("model", "ols")], X, y) == 19


def test_ols_keeps_its_shortcut_with_dependent_columns():
    random = np.random.default_rng(0)
    celsius, y = random.normal(20, 5, 30), random.normal(size=30)
    X = np.column_stack([celsius, celsius + 273.15, np.eye(3)[np.arange(30) % 3]])
    assert assert_shortcut_is_exact([mlcore.component("model", "ols")], X, y) == 30


def test_ols_declines_when_every_row_is_fitted_exactly():
    X = np.random.default_rng(0).normal(size=(5, 9))
    assert assert_shortcut_is_exact([mlcore.component("model", "ols")], X, np.arange(5.0)) == 0
