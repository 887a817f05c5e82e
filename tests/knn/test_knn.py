"""The knn model, against scikit-learn and against one fit for each answer."""

import itertools

import numpy as np
import pytest
import skops.io
from sklearn.base import clone
from sklearn.datasets import load_iris
from sklearn.neighbors import KNeighborsClassifier, KNeighborsRegressor
from sklearn.utils.estimator_checks import parametrize_with_checks

import mlcore
from left_out import assert_shortcut_is_exact
from mlcore_builtin.estimators.knn import KNNClassifier, KNNRegressor
from support import run

WEIGHTS = ["uniform", "distance"]


@pytest.fixture
def tied():
    """Duplicate rows, equal distances, and a class with one row."""
    random = np.random.default_rng(0)
    labels = random.integers(3, size=30)
    labels[7] = 9
    return random.integers(4, size=(30, 2)) / 10, labels


def variants_of(model, ks):
    grid = itertools.product(ks, WEIGHTS)
    variants = [clone(model).set_params(k=k, weights=weights) for k, weights in grid]
    if isinstance(model, KNNClassifier):
        variants += [clone(variant).set_params(ties="nearest") for variant in variants]
    return variants


@parametrize_with_checks([KNNClassifier(), KNNRegressor()])
def test_follows_scikit_learns_conventions(estimator, check):
    check(estimator)


@pytest.mark.parametrize("weights", WEIGHTS)
@pytest.mark.parametrize("metric", ["euclidean", "manhattan"])
@pytest.mark.parametrize("k", [1, 4, 80])
def test_predicts_as_scikit_learn_does(k, metric, weights):
    random = np.random.default_rng(k)
    X, y = random.normal(size=(80, 3)), random.integers(4, size=80)
    queries = np.vstack([X[:5], random.normal(size=(40, 3))])
    options = {"metric": metric, "weights": weights}

    ours = mlcore.component("model", "knn", k=k, **options).fit(X, y)
    theirs = KNeighborsClassifier(k, algorithm="kd_tree", **options).fit(X, y)
    np.testing.assert_equal(ours.predict(queries), theirs.predict(queries))
    np.testing.assert_allclose(ours.predict_proba(queries), theirs.predict_proba(queries))

    ours = mlcore.component("model", "knn", task="regression", k=k, **options).fit(X, y)
    theirs = KNeighborsRegressor(k, algorithm="kd_tree", **options).fit(X, y)
    np.testing.assert_allclose(ours.predict(queries), theirs.predict(queries))


def test_equally_distant_rows_count_in_training_order():
    assert KNNClassifier(1).fit([[1], [-1], [1]], ["c", "b", "a"]).predict([[0]]) == ["c"]


@pytest.mark.parametrize(("ties", "winner"), [("smallest", "a"), ("nearest", "b")])
def test_a_tied_vote_is_settled_among_the_tied_labels(ties, winner):
    model = KNNClassifier(5, ties=ties).fit([[1], [2], [3], [4], [5]], list("cbaab"))
    assert model.predict([[0]]) == [winner]


@pytest.mark.parametrize("unit", [1e-320, 1, 1e300])
def test_distance_weights_hold_at_any_magnitude(unit):
    model = KNNRegressor(2, weights="distance").fit([[unit], [3 * unit]], [0, 4])
    assert model.predict([[0]]) == pytest.approx([1])


@pytest.mark.parametrize("model", [KNNClassifier(), KNNRegressor(metric="manhattan")])
def test_variants_predict_as_they_would_alone(model, tied):
    X, y = tied
    variants = variants_of(model, [20, 1, 2, 9])
    together = clone(model).fit(X[:20], y[:20]).predict_variants(X, variants)
    alone = [variant.fit(X[:20], y[:20]).predict(X) for variant in variants]
    np.testing.assert_equal([prediction.values for prediction in together], alone)


@pytest.mark.parametrize("model", [KNNClassifier(), KNNRegressor(metric="manhattan")])
def test_leave_one_out_equals_a_fit_for_each_row(model, tied):
    X, y = tied[0], tied[1].astype(int if isinstance(model, KNNClassifier) else float)
    assert assert_shortcut_is_exact(variants_of(model, [1, 4, 29]), X, y, tolerance=0) >= 29


def test_k_above_the_training_rows_is_an_input_error(tied):
    X, y = tied
    with pytest.raises(mlcore.InputError, match="k=31 is more than the 30 training rows"):
        KNNClassifier(31).fit(X, y).predict(X)
    with pytest.raises(mlcore.InputError, match="k=31 is more than the 30 training rows"):
        KNNClassifier().fit(X, y).predict_variants(X, [KNNClassifier(), KNNClassifier(31)])
    with pytest.raises(mlcore.InputError, match="k=30 is more than the 29 training rows"):
        assert_shortcut_is_exact([KNNClassifier(30)], X, y)


@pytest.mark.parametrize(
    ("name", "value"), [("k", 0), ("k", 2.5), ("metric", "cosine"), ("weights", 1), ("ties", "x")]
)
def test_a_wrong_parameter_is_named(name, value, tied):
    with pytest.raises(mlcore.InputError, match=f"{name}={value} is not valid"):
        KNNClassifier(**{name: value}).fit(*tied)


def test_variants_cannot_change_the_metric(tied):
    with pytest.raises(ValueError, match="share its metric"):
        KNNClassifier().fit(*tied).predict_variants(tied[0], [KNNClassifier(metric="manhattan")])


def test_a_run_notes_a_vote_that_spelling_decided():
    def notes(*overrides):
        return [note for note in run("evaluator=resub", *overrides).notes if "tied" in note]

    (note,) = notes("k=2")
    assert "ties=nearest" in note
    assert notes("k=1") == notes("k=2", "ties=nearest") == []


def test_one_class_is_always_predicted():
    assert KNNClassifier(1).fit([[0.5]], [3]).predict([[9], [0.5]]).tolist() == [3, 3]


def test_a_saved_model_predicts_the_same():
    X, y = load_iris(return_X_y=True)
    model = KNNClassifier().fit(X, y)
    expected = model.predict(X)
    loaded = skops.io.loads(skops.io.dumps(model), trusted=[KNNClassifier])
    np.testing.assert_equal(loaded.predict(X), expected)
