import re

import numpy as np
import pytest
from sklearn.linear_model import LinearRegression

import mlcore


def fit(X, y, **parameters):
    return mlcore.component("model", "ols", **parameters).fit(X, y)


def read_nist(path):
    """The design, the response and the certified parameters by name."""
    text = path.read_text()
    certified = {name: float(value) for name, value in re.findall(r"(B\d) +(\S+) +\d\S+ *\n", text)}
    table = np.loadtxt(text.rpartition("Data:")[2].splitlines()[1:])
    X, y = table[:, 1:], table[:, 0]
    if X.shape[1] == 1:
        X = X ** np.arange(1, len(certified.keys() - {"B0"}) + 1)
    return X, y, certified


@pytest.mark.parametrize("name", ["Norris", "Longley", "NoInt1", "Pontius", "Wampler1", "Wampler2"])
def test_nine_digits_of_each_nist_certified_coefficient(shared_data, name):
    X, y, certified = read_nist(shared_data / "nist" / f"{name}.dat")
    overrides = ["model=ols", f"fit_intercept={'B0' in certified}", "evaluator=resub"]
    data = mlcore.make_dataset(X, y, task="regression")
    learned = mlcore.run(*overrides, "tracking=none", data=data).learned
    found = [learned["intercept"], *learned["coef"]][-len(certified) :]
    np.testing.assert_allclose(found, list(certified.values()), rtol=1e-9)


@pytest.mark.parametrize("fit_intercept", [True, False])
def test_equals_scikit_learn_on_well_scaled_data(fit_intercept):
    data = mlcore.component("dataset", "diabetes")
    ours = fit(data.X, data.y, fit_intercept=fit_intercept)
    theirs = LinearRegression(fit_intercept=fit_intercept).fit(data.X, data.y)
    assert ours.predict(data.X) == pytest.approx(theirs.predict(data.X))
    assert ours.notes_ == []


@pytest.mark.parametrize("units", [(1e9, 1e-2), (1e200, 1e-200)])
def test_a_small_column_is_kept_beside_a_huge_one(units):
    X = np.random.default_rng(0).normal(size=(50, 2))
    assert fit(X * units, X @ [2, 3]).coef_ * units == pytest.approx([2, 3])


def test_an_offset_changes_only_the_intercept():
    X = np.random.default_rng(0).integers(0, 3, (50, 2))
    assert fit(X + 1e8, X @ [2, 3]).coef_ == pytest.approx([2, 3], rel=1e-10)


def test_dependent_columns_share_their_effect_equally_after_scaling():
    random = np.random.default_rng(0)
    x = random.normal(size=12)
    X = np.column_stack([x, 1000 * x, x + 273.15, np.full(12, 0.1)])
    noise = random.normal(scale=1e-6, size=12)
    model = fit(X, 6 * x + noise)
    assert model.coef_ == pytest.approx([2, 0.002, 2, 0], rel=1e-5)
    assert "depend on others" in model.notes_[0]


def test_more_columns_than_rows_gives_the_minimum_norm_answer_and_a_note():
    random = np.random.default_rng(0)
    X, y = random.normal(size=(6, 30)) * np.logspace(-5, 5, 30), random.normal(size=6)
    scaled = (X - X.mean(axis=0)) / X.std(axis=0)
    model = fit(X, y)
    assert model.coef_ * X.std(axis=0) == pytest.approx(np.linalg.pinv(scaled, 1e-10) @ y)
    assert model.predict(X) == pytest.approx(y)
    assert "more columns" in model.notes_[0]
