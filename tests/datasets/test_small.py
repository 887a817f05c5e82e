import numpy as np
import pytest
from sklearn import datasets

import mlcore


def load(name, **parameters):
    return mlcore.component("dataset", name, **parameters)


@pytest.mark.parametrize("name", ["iris", "digits", "wine", "breast_cancer"])
def test_bundled_classes_are_as_scikit_learn_ships_them(name):
    data, bunch = load(name), getattr(datasets, f"load_{name}")()
    assert np.array_equal(data.X, bunch.data)
    assert list(data.labels(data.y)) == [str(label) for label in bunch.target_names[bunch.target]]
    assert data.schema.mixed_units == (name in ("wine", "breast_cancer"))


def test_diabetes_is_a_regression():
    data, bunch = load("diabetes"), datasets.load_diabetes()
    assert data.schema.task == "regression"
    assert np.array_equal(data.X, bunch.data)
    assert np.array_equal(data.y, bunch.target)


def test_uci_iris_differs_in_two_rows_and_has_the_published_statistics():
    uci, fisher = load("iris", variant="uci"), load("iris")
    assert np.flatnonzero((uci.X != fisher.X).any(axis=1)).tolist() == [34, 37]
    assert uci.X[[34, 37]].tolist() == [[4.9, 3.1, 1.5, 0.1]] * 2
    assert uci.X.mean(axis=0) == pytest.approx([5.843333, 3.054, 3.758667, 1.198667], abs=1e-6)
    assert uci.X.std(axis=0) == pytest.approx([0.825301, 0.432147, 1.758529, 0.760613], abs=1e-6)


def test_line_is_the_documented_draw():
    random = np.random.RandomState(42)
    x = 10 * random.rand(50)
    data = load("line", seed=42)
    assert np.array_equal(data.X[:, 0], x)
    assert np.array_equal(data.y, 2 * x - 1 + random.randn(50))


def test_line_is_settable():
    data = load("line", n=200, slope=-3, intercept=7, noise=0, x_max=2)
    assert len(data) == 200
    assert 1.9 < data.X.max() < 2
    assert data.y == pytest.approx(7 - 3 * data.X[:, 0])


def test_gaussians_have_the_documented_means_and_covariance():
    assert np.bincount(load("gaussians").y).tolist() == [500, 500]
    data = load("gaussians", n=50_000)
    for cloud, mean in enumerate([(1, 0.5), (4, 5)]):
        points = data.X[data.y == cloud]
        assert points.mean(axis=0) == pytest.approx(mean, abs=0.02)
        assert np.cov(points.T).ravel() == pytest.approx([1, 0.1, 0.1, 1.2], abs=0.03)


def test_gaussians_take_any_number_of_clouds_and_dimensions():
    data = load("gaussians", n=2, means=[[0], [5], [9]], covariance=[[0]])
    assert data.X.ravel().tolist() == [0, 0, 5, 5, 9, 9]
    assert data.schema.classes == ("0", "1", "2")


@pytest.mark.parametrize("name", ["line", "gaussians"])
def test_the_seed_alone_decides_a_draw(name):
    first, again, other = (load(name, seed=seed).fingerprint for seed in (1, 1, 2))
    assert first == again != other


@pytest.mark.parametrize(
    ("name", "parameters", "message"),
    [
        ("iris", {"variant": "ucl"}, "sklearn or uci"),
        ("line", {"n": 10**12}, "at most 10,000,000"),
        ("gaussians", {"n": 10**12}, "at most 5,000,000"),
        ("gaussians", {"n": 5_000_000, "means": [[0] * 50] * 2}, "too large"),
        ("gaussians", {"means": [[1, 2]]}, "two or more centres"),
        ("gaussians", {"means": [[1, 2], [3]]}, "of one length"),
        ("gaussians", {"means": [[1, 2, 3], [4, 5, 6]]}, "3 x 3 matrix"),
        ("gaussians", {"covariance": [[1, 5], [5, 1]]}, "positive semi-definite"),
        ("gaussians", {"covariance": [[1, 0], [0.5, 1]]}, "symmetric"),
        ("gaussians", {"covariance": [[1, 0], [1]]}, "2 x 2 matrix"),
    ],
)
def test_impossible_parameters_are_refused(name, parameters, message):
    with pytest.raises(mlcore.InputError, match=message):
        load(name, **parameters)
