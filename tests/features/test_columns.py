import numpy as np
import pytest
from sklearn.decomposition import PCA
from sklearn.preprocessing import StandardScaler

import mlcore


def step(name, **parameters):
    return mlcore.component("features", name, **parameters)


@pytest.fixture(scope="module")
def wine():
    return mlcore.component("dataset", "wine").X


def test_raw_flattens_without_copying():
    images = np.arange(24, dtype=np.uint8).reshape(2, 3, 4)
    rows = step("raw").fit_transform(images)
    assert (rows.shape, rows.dtype) == ((2, 12), np.uint8)
    assert np.shares_memory(rows, images)


@pytest.mark.parametrize(
    ("values", "described", "expected", "stateless"),
    [
        ([0, 128, 129, 130], {"image_shape": (2, 2), "image_scale": 256}, [0, 0, 1, 1], True),
        ([0, 8, 9, 10], {"image_shape": (2, 2), "image_scale": 16}, [0, 0, 1, 1], True),
        ([-1, -0.2, 0.1, 1], {"image_shape": (2, 2)}, [0, 0, 1, 1], False),
        ([0, 1, 2, 200], {"image_scale": 256, "threshold": 0}, [0, 1, 1, 1], True),
        (np.uint8([0, 128, 129, 255]), {}, [0, 0, 1, 1], False),
    ],
)
def test_images_are_binarized_at_half_their_scale(values, described, expected, stateless):
    binarized = step("binarized", **described)
    bits = binarized.fit_transform(np.array([values]))
    assert (bits[0].tolist(), bits.dtype) == (expected, np.uint8)
    assert mlcore.is_stateless(binarized) == stateless


def test_a_table_is_binarized_at_each_training_median_without_blanking_a_column():
    X = np.array([[1, 0, 7], [2, 5, 7], [3, 9, 7], [40, 9, 7], [50, 9, 7]])
    binarized = step("binarized", columns=("spread", "top-heavy", "constant")).fit(X)
    assert binarized.transform(X).T.tolist() == [[0, 0, 0, 1, 1], [0, 0, 1, 1, 1], [0] * 5]
    assert binarized.transform([[4, 1, 8]]).tolist() == [[1, 0, 1]]


@pytest.mark.parametrize("dtype", [np.uint8, np.float32, np.float64])
def test_standard_equals_scikit_learn_in_float64(dtype):
    X = np.random.default_rng(0).integers(0, 256, (40, 3)).astype(dtype)
    expected = StandardScaler().fit(X[:30].astype(float)).transform(X[30:].astype(float))
    np.testing.assert_allclose(step("standard").fit(X[:30]).transform(X[30:]), expected, atol=1e-13)


@pytest.mark.parametrize(("offset", "unit"), [(1e8, 2**-12), (0, 1e200), (0, 1e-200)])
def test_standard_is_blind_to_offset_and_unit(offset, unit):
    X = np.random.default_rng(0).integers(0, 10, (100_000, 1)).astype(float)
    scaled = step("standard").fit_transform(offset + unit * X)
    np.testing.assert_allclose(scaled, (X - X.mean()) / X.std(), atol=1e-4)


def test_standard_only_shifts_a_constant_column():
    standard = step("standard").fit(np.full((7, 1), 0.1))
    assert standard.transform([[0.1], [1.1]]).tolist() == [[0], [1]]


@pytest.mark.parametrize("rows", [8, 150])
@pytest.mark.parametrize("count", [1, 5, 0.9, 0.9999])
def test_pca_equals_scikit_learn(wine, rows, count):
    ours = step("pca", n_components=count).fit(wine[:rows]).transform(wine[150:])
    theirs = PCA(count, svd_solver="full").fit(wine[:rows]).transform(wine[150:])
    np.testing.assert_allclose(ours, theirs, atol=1e-6)


def test_pca_finds_faint_directions_beside_a_strong_one_far_from_the_origin():
    random = np.random.default_rng(0)
    rotation = np.linalg.qr(random.normal(size=(3, 3)))[0]
    X = random.normal(size=(2000, 3)) * [1e8, 1, 0.1] @ rotation + 1e8
    spreads = step("pca", n_components=3).fit_transform(X).std(axis=0)
    assert spreads == pytest.approx([1e8, 1, 0.1], rel=0.05)


def test_pca_of_constant_columns_is_one_column_of_zeros():
    assert step("pca").fit_transform(np.full((4, 2), 0.1)).tolist() == [[0]] * 4


@pytest.mark.parametrize(
    ("count", "message"), [(14, "at most 13 components"), (2.5, "whole number"), (0, "above 0")]
)
def test_pca_refuses_an_impossible_count(wine, count, message):
    with pytest.raises(mlcore.InputError, match=message):
        step("pca", n_components=count).fit(wine)
