"""Each one-pass leave-one-out against refitting for every row."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from sklearn.base import clone

import mlcore
from left_out import assert_shortcut_is_exact
from mlcore.encoding import TableEncoder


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


@pytest.mark.parametrize("name", ["stump", "rule", "knn"])
@given(awkward_tables(), st.sampled_from(["uniform", "distance"]), st.sampled_from([1, 2, 4]))
def test_scaling_on_the_other_rows_changes_no_tie(name, table, weights, k):
    variants = [mlcore.component("model", name)]
    if name == "knn":
        variants[0].set_params(k=min(k, len(table[1]) - 1), weights=weights)
        variants.append(clone(variants[0]).set_params(ties="nearest"))
    assert_shortcut_is_exact(variants, *table, 1e-6, mlcore.component("features", "standard"))


@given(st.integers(0, 2**32 - 1))
def test_the_rows_of_a_group_leave_the_same_encoding(seed):
    random = np.random.default_rng(seed)
    rows, step = random.choice([4, 9, 45]), random.choice([0.25, 1, 7, 30, 365])
    X = random.integers([3, 50, 6, random.choice([3, 40])], size=(rows, 4)).astype(float)
    X[:, 3] = 19_000 + step * X[:, 3] + (np.arange(rows) == 1) * random.choice([0, 0.5, 3])
    X[random.random(X.shape) < random.choice([0.02, 0.2, 0.8])] = np.nan
    schema = mlcore.Schema(columns=tuple("abcd"), categories={"c": tuple("uvwxyz")}, dates=("d",))
    encoder, first = TableEncoder(schema, whole_dates=seed % 2 == 0), {}
    for row, group in enumerate(encoder.left_out_groups(X, span_only=False)):
        encoded = encoder.fit(np.delete(X, row, 0)).transform(X)
        np.testing.assert_array_equal(encoded, first.setdefault(group, encoded))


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
