import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.feature_selection import f_classif
from sklearn.neighbors import NearestCentroid

import mlcore


@pytest.fixture(scope="module")
def iris():
    return mlcore.component("dataset", "iris", variant="uci")


def fit(data, **parameters):
    return mlcore.component("model", "rule", data=data, **parameters).fit(data.X, data.y)


def test_iris_is_told_apart_by_petal_length(iris):
    model = fit(iris)
    flowers = [(5.2, 3.1, 4.0, 1.2), (4.9, 2.5, 5.6, 2.0), (5.4, 3.2, 1.9, 0.4)]
    assert list(iris.labels(model.predict(flowers))) == ["versicolor", "virginica", "setosa"]
    learned = model.describe()
    assert (learned["feature"], learned["column"]) == (2, "petal_length")
    assert [cut["value"] for cut in learned["thresholds"]] == pytest.approx([2.862, 4.906])
    assert learned["text"] == [
        "petal_length <= 2.862 -> setosa",
        "petal_length <= 4.906 -> versicolor",
        "otherwise virginica",
    ]


@given(st.integers(0, 2**32 - 1), st.sampled_from([0, 1e8]))
def test_equals_nearest_centroid_on_the_highest_f(seed, offset):
    random = np.random.default_rng(seed)
    X, y = random.normal(size=(30, 6)) * [1, 10, 100, 1, 1, 1], np.arange(30) % 3
    best = [f_classif(X, y)[0].argmax()]
    expected = NearestCentroid().fit(X[:, best], y).predict(X[:, best])
    model = mlcore.component("model", "rule").fit(X + offset, y)
    assert np.array_equal(model.predict(X + offset), expected)


def test_ties_go_to_the_first_feature_that_varies_and_to_the_smaller_class():
    x = np.array([0, 0, 2, 2])
    model = mlcore.component("model", "rule").fit(np.c_[0 * x, x, 0.1 * x, -x], list("bbaa"))
    assert model.predict([[0, 1, 0, 0]]).tolist() == ["a"]
    assert model.describe()["text"] == ["x1 < 1 -> b", "otherwise a"]


@pytest.mark.parametrize("feature", ["sepal_width", 1, "1", "x1"])
def test_the_feature_is_given_by_name_or_position(iris, feature):
    assert fit(iris, feature=feature).describe()["column"] == "sepal_width"


@pytest.mark.parametrize("feature", ["petal_lenght", 4, -1])
def test_an_unknown_feature_lists_the_columns(iris, feature):
    with pytest.raises(
        mlcore.InputError, match=r"model\.feature: there is no column.*petal_length"
    ):
        fit(iris, feature=feature)


def test_scores_of_two_classes_rank_rows_as_the_feature_does():
    model = mlcore.component("model", "rule").fit([[0], [2], [4], [6]], list("aabb"))
    scores = model.decision_function([[-50], [-9], [3], [9], [50]])
    assert (np.diff(scores) > 0).all()
    assert scores[2] == 0
