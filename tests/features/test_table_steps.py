import numpy as np
import pytest
from sklearn.feature_selection import SelectKBest, f_classif, f_regression
from sklearn.preprocessing import PolynomialFeatures

import mlcore
from support import run


@pytest.mark.parametrize("degree", [1, 2, 4])
def test_polynomial_equals_scikit_learns_even_for_bytes(degree):
    X = np.random.default_rng(degree).integers(0, 256, (20, 3)).astype(np.uint8)
    expected = PolynomialFeatures(degree, include_bias=False).fit_transform(X.astype(float))
    step = mlcore.component("features", "polynomial", degree=degree)
    np.testing.assert_allclose(step.fit_transform(X), expected)


def test_polynomial_leaves_out_products_that_repeat_a_category():
    origins = (mlcore.Origin("x"), *(mlcore.Origin("c", "category", each) for each in "ab"))
    step = mlcore.component("features", "polynomial", origins=origins).fit(np.ones((2, 3)))
    names = step.get_feature_names_out(["x", "c=a", "c=b"])
    assert names.tolist() == ["x", "c=a", "c=b", "x^2", "x * c=a", "x * c=b"]


@pytest.mark.parametrize(
    ("data", "degree", "message"),
    [
        (np.eye(8), 2_000_000_000, "at most 50"),
        (np.eye(200), 2, "20,300 columns from 200; the limit is 10,000"),
        (np.eye(8)[:, :1] * 1e200, 2, "too large to hold"),
        (np.ones((40_000, 139), np.uint8), 2, "limit is 250,000,000 cells"),
    ],
)
def test_too_large_a_polynomial_is_refused(data, degree, message):
    with pytest.raises(mlcore.InputError, match=message):
        run("features=polynomial", degree=degree, data=(data, np.arange(len(data)) % 2))


@pytest.mark.parametrize("seed", range(5))
@pytest.mark.parametrize(
    ("task", "score"), [("classification", f_classif), ("regression", f_regression)]
)
def test_kbest_keeps_what_scikit_learn_would(seed, task, score):
    random = np.random.default_rng(seed)
    X, y = random.normal(size=(50, 30)) * random.lognormal(size=30), random.integers(0, 4, 50)
    step = mlcore.component("features", "kbest", n_columns=7, task=task)
    assert np.array_equal(step.fit_transform(X, y), SelectKBest(score, k=7).fit_transform(X, y))


def test_kbest_names_what_it_kept_and_puts_constants_last():
    y = np.arange(40) % 2
    X = np.c_[np.ones(40), np.arange(40), 1e12 + y]
    data = mlcore.make_dataset(X, y, columns=["same", "row", "telling"])
    learned = run("features=kbest", "n_columns=2", data=data).features["learned"]
    assert learned["kept"] == ["telling", "row"]


def test_kbest_on_pure_noise_scores_at_chance():
    X, y = np.random.default_rng(0).normal(size=(100, 5000)), np.arange(100) % 2
    honest = run("features=kbest", "n_columns=50", "evaluator=kfold", data=(X, y))
    chosen_on_all_rows = SelectKBest(k=50).fit_transform(X, y)
    assert honest.score < 0.62 < 0.8 < run("evaluator=kfold", data=(chosen_on_all_rows, y)).score
