"""Every solver finds the model of SVC or SVR."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.base import clone
from sklearn.compose import TransformedTargetRegressor
from sklearn.datasets import load_breast_cancer, load_diabetes, load_digits, load_iris
from sklearn.preprocessing import StandardScaler
from sklearn.svm import SVC, SVR
from threadpoolctl import threadpool_limits

import mlcore
from left_out import assert_shortcut_is_exact
from mlcore_builtin.estimators.svm import (
    SupportVectorClassifier,
    SupportVectorRegressor,
    classifier,
    lagrangian,
    libsvm,
    memory,
    solver,
)
from mlcore_builtin.estimators.svm.problem import Solution

CLOSE = 0.02
"""How far the optimality tolerance can move a decision value on these problems."""
KERNELS = st.sampled_from(["linear", "rbf", "poly"])
ROUTES = [
    "libsvm",
    "interior point",
    "working set",
    "lagrangian",
    "no table",
    "libsvm then blocks",
    "blocks",
]
SEEDS = st.integers(0, 10**6)


def take_route(patch, route):
    """Make small data take the path that large or hard data would."""
    if route == "interior point":
        patch.setattr(libsvm, "attempt", lambda points, *_: Solution.flat(len(points)))
    elif route == "working set":
        patch.setattr(solver, "_LEAST_SAMPLE", 8)
        patch.setattr(solver, "_SPARE_ROWS", 1)
    elif route == "lagrangian":
        patch.setattr(solver, "_LEAST_SAMPLE", 8)
        patch.setattr(solver, "_LEAST_LAGRANGIAN_ROWS", 0)
        patch.setattr(lagrangian, "_SPARE_ROWS", 1)
    elif route == "no table":
        patch.setattr(memory, "MOST_ROWS", 24)
    elif route == "libsvm then blocks":
        patch.setattr(memory, "MOST_ROWS", 24)
        patch.setattr(solver, "_LIBSVM_ITERATIONS_A_ROW", 1)
    elif route == "blocks":
        patch.setattr(memory, "MOST_ROWS", 24)
        patch.setattr(solver, "_MOST_LIBSVM_ROWS", 0)


def awkward_table(seed, rows=70):
    """Rows to train on, a noisy score for each, and rows to predict."""
    random = np.random.default_rng(seed)
    columns = random.choice([1, 3, 8, 100])
    X = random.normal(size=(rows + 30, columns))
    if random.random() < 0.3:
        X = X.round()
    if random.random() < 0.3:
        X = X[random.integers(0, 25, len(X))]
    score = X @ random.normal(size=columns) / columns**0.5
    score += random.choice([0.01, 0.5]) * random.normal(size=len(X))
    if random.random() < 0.3:
        X = np.column_stack([X, np.full(len(X), 0.7), X[:, 0]])
    return X[:rows], score[:rows], X[rows:]


def classes_of(score, seed):
    """Two to four classes; sometimes the last has one row."""
    shares = [[0.5], [0.8], [0.3, 0.6], [0.3, 0.6, 0.995]][seed % 4]
    return np.digitize(score, np.quantile(score, shares))


def assert_same_model(ours, X, y, queries, offset=0):
    theirs = SVC(**ours.get_params(), tol=1e-6, decision_function_shape="ovo").fit(X, y)
    expected = theirs.decision_function(queries).reshape(len(queries), -1)
    decisions = np.concatenate(list(ours._decisions(queries + offset)))
    np.testing.assert_allclose(decisions, expected, atol=CLOSE, rtol=CLOSE)
    is_clear = np.abs(expected).min(axis=1) > CLOSE
    same = ours.predict(queries + offset) == theirs.predict(queries)
    assert same[is_clear].all()


@pytest.mark.parametrize("route", ROUTES)
@given(seed=SEEDS, kernel=KERNELS, C=st.sampled_from([1e-6, 0.013, 0.3, 1.1]))
def test_classifier_matches_svc(route, seed, kernel, C):
    X, score, queries = awkward_table(seed)
    y = classes_of(score, seed)
    with pytest.MonkeyPatch.context() as patch:
        take_route(patch, route)
        ours = SupportVectorClassifier(kernel, C, coef0=0.5).fit(X, y)
    assert_same_model(ours, X, y, queries)


@pytest.mark.parametrize("route", ROUTES)
@given(SEEDS, KERNELS, st.sampled_from([0.013, 1.1]), st.sampled_from([0, 0.1, 50]))
def test_regressor_matches_svr(route, seed, kernel, C, epsilon):
    X, y, queries = awkward_table(seed, rows=51)
    with pytest.MonkeyPatch.context() as patch:
        take_route(patch, route)
        ours = SupportVectorRegressor(kernel, C, epsilon=epsilon).fit(X, y)
    expected = SVR(kernel=kernel, C=C, epsilon=epsilon, tol=1e-6).fit(X, y).predict(queries)
    np.testing.assert_allclose(ours.predict(queries), expected, atol=CLOSE, rtol=CLOSE)


@given(SEEDS, st.sampled_from(["linear", "rbf"]))
def test_an_offset_of_1e8_changes_nothing(seed, kernel):
    X, score, queries = awkward_table(seed)
    y = classes_of(score, seed)
    ours = SupportVectorClassifier(kernel, 1.1).fit(X + 1e8, y)
    assert_same_model(ours, X, y, queries, offset=1e8)


@pytest.mark.parametrize("kernel", ["linear", "rbf", "poly", "sigmoid"])
@pytest.mark.parametrize("dtype", [np.uint8, np.int64, np.float32])
def test_the_input_type_changes_nothing(kernel, dtype):
    X, y = load_digits(n_class=4, return_X_y=True)
    X = X * 15
    ours = SupportVectorClassifier(kernel).fit(X[:300].astype(dtype), y[:300])
    assert_same_model(ours, X[:300], y[:300], X[300:].astype(dtype))


@pytest.mark.parametrize("route", ["libsvm", "no table"])
@pytest.mark.parametrize("kernel", ["sigmoid", "poly"])
def test_a_kernel_with_many_optima_gets_the_one_svc_finds(monkeypatch, route, kernel):
    take_route(monkeypatch, route)
    X, score, queries = awkward_table(3)
    settings = {"kernel": kernel, "gamma": 0.5, "coef0": -1.0}
    ours = SupportVectorClassifier(**settings).fit(X, score > 0).decision_function(queries)
    theirs = SVC(**settings).fit(X, score > 0).decision_function(queries)
    np.testing.assert_allclose(ours, theirs, atol=1e-4)


@pytest.mark.parametrize("classes", [(1, 2), (0, 1, 2)])
def test_fitted_attributes_follow_svc(classes):
    X, y = load_iris(return_X_y=True)
    X, y = X[np.isin(y, classes)], y[np.isin(y, classes)]
    ours, theirs = SupportVectorClassifier().fit(X, y), SVC(kernel="linear").fit(X, y)
    for name in ["support_", "n_support_", "support_vectors_", "dual_coef_", "coef_", "intercept_"]:
        np.testing.assert_allclose(getattr(ours, name), getattr(theirs, name), atol=CLOSE)
    np.testing.assert_allclose(ours.decision_function(X), theirs.decision_function(X), atol=CLOSE)


def test_a_tied_vote_goes_to_the_smallest_label():
    random = np.random.default_rng(1)
    X, y, queries = random.normal(size=(12, 2)), np.arange(12) % 4, random.normal(size=(2000, 2))
    ours = SupportVectorClassifier().fit(X, y)
    votes = np.sort(ours.decision_function(queries).round())
    assert (votes[:, -1] == votes[:, -2]).sum() > 20
    assert_same_model(ours, X, y, queries)


def cost(weights, intercept, X, y, C):
    margins = np.where(y, 1, -1) * (X @ weights + intercept)
    return weights @ weights / 2 + C * np.maximum(0, 1 - margins).sum()


def least_hinge_loss(X, y):
    """The limit of the linear model as C grows, by linear programming."""
    from scipy.optimize import linprog

    signed = np.where(y, 1, -1)[:, None] * np.column_stack([X, np.ones(len(X))])
    free, losses = signed.shape[1], len(X)
    return linprog(
        np.append(np.zeros(free), np.ones(losses)),
        A_ub=-np.hstack([signed, np.eye(losses)]),
        b_ub=-np.ones(losses),
        bounds=[(None, None)] * free + [(0, None)] * losses,
    ).fun


@pytest.mark.parametrize(("scale", "C"), [(1, 1e10), (1e6, 1), (np.logspace(2, 9, 5), 1)])
@pytest.mark.parametrize("shape", ["tall", "wide"])
def test_huge_values_or_C_still_reach_the_optimum(scale, C, shape):
    random = np.random.default_rng(0)
    X = random.normal(size=(1000 if shape == "tall" else 40, 5))
    y = X.sum(axis=1) + 3 * random.normal(size=len(X)) > 0
    scaled = np.tile(X * scale, 1 if shape == "tall" else 20)
    model = SupportVectorClassifier(C=C).fit(scaled, y)
    reached = cost(model.coef_[0], model.intercept_[0], scaled, y, C) / C
    assert reached == pytest.approx(least_hinge_loss(X, y), rel=1e-5)


def test_unscaled_data_gets_closer_to_the_optimum_than_svc_does():
    X, y = load_breast_cancer(return_X_y=True)
    ours, theirs = (
        cost(model.coef_[0], model.intercept_[0], X, y, 1)
        for model in (SupportVectorClassifier().fit(X, y), SVC(kernel="linear").fit(X, y))
    )
    assert ours < theirs


@pytest.mark.parametrize("unit", [1e-6, 1e6])
def test_regression_is_the_same_in_any_unit(unit):
    X, y = load_diabetes(return_X_y=True, scaled=False)
    plain = SupportVectorRegressor().fit(X, y).predict(X)
    scaled = SupportVectorRegressor(C=unit, epsilon=0.1 * unit).fit(X, (y + 1e6) * unit)
    np.testing.assert_allclose(scaled.predict(X) / unit - 1e6, plain, atol=0.2)


@pytest.mark.parametrize("kernel", ["linear", "rbf"])
def test_the_number_of_threads_changes_only_rounding(kernel):
    random = np.random.default_rng(0)
    X = random.normal(size=(1300, 400))
    y = X[:, 0] + random.normal(size=len(X)) > 0
    with threadpool_limits(1):
        alone = SupportVectorClassifier(kernel).fit(X, y).decision_function(X)
    shared = SupportVectorClassifier(kernel).fit(X, y).decision_function(X)
    np.testing.assert_allclose(shared, alone, atol=1e-5)


@given(SEEDS, KERNELS, st.sampled_from([1e-6, 0.01, 1, 1000]), st.sampled_from([3, 12, 40]))
def test_leave_one_out_equals_the_plain_loop(seed, kernel, C, rows):
    X, score, _ = awkward_table(seed, rows)
    gamma, weight = ["auto", "scale"][seed % 3 == 0], [None, "balanced"][seed % 5 == 0]
    model = SupportVectorClassifier(kernel, C, gamma, class_weight=weight)
    assert_loo_is_exact(model, X, classes_of(score, seed))


@pytest.mark.parametrize("C", [1e-4, 0.1, 0.25])
def test_leave_one_out_is_exact_when_the_intercept_is_not_unique(C):
    X = np.array([[-9], [-3], [-0.5], [0.4], [0.6], [2.5], [7]])
    assert_loo_is_exact(SupportVectorClassifier(C=C), X, np.array(list("aaabbbb")))


def test_leave_one_out_is_exact_on_unscaled_data():
    X, y = load_breast_cancer(return_X_y=True)
    assert_loo_is_exact(SupportVectorClassifier(), X[:150, :6], y[:150])


def assert_loo_is_exact(model, X, y):
    assert assert_shortcut_is_exact([model], X, y, CLOSE) or len(X) < 4


@given(SEEDS, KERNELS, st.sampled_from([0.013, 1.1]), st.booleans())
def test_leave_one_out_of_numbers_equals_the_plain_loop(seed, kernel, C, scale_target):
    X, y, _ = awkward_table(seed, 20)
    assert_loo_is_exact(SupportVectorRegressor(kernel, C, scale_target=scale_target), X, y)


@pytest.mark.parametrize("route", ROUTES)
@pytest.mark.parametrize("seed", range(4))
def test_balanced_class_weights_match_svc(monkeypatch, route, seed):
    take_route(monkeypatch, route)
    X, score, queries = awkward_table(seed)
    y = classes_of(score, seed)
    ours = mlcore.component("model", "svm", kernel="rbf", C=1.1, class_weight="balanced")
    assert_same_model(ours.fit(X, y), X, y, queries)


@pytest.mark.parametrize("iterations", [20_000, 5])
@pytest.mark.parametrize("kernel", ["linear", "rbf", "poly"])
def test_many_small_classes_match_svc(monkeypatch, kernel, iterations):
    monkeypatch.setattr(classifier, "_SMALL_PAIR_ITERATIONS", iterations)
    X, _, queries = awkward_table(2)
    y = np.arange(len(X)) % 16
    ours = SupportVectorClassifier(kernel, 1.1, class_weight="balanced").fit(X + 3, y)
    assert_same_model(ours, X + 3, y, queries + 3)


@given(SEEDS, KERNELS, st.sampled_from([SupportVectorClassifier, SupportVectorRegressor]))
def test_variants_are_fitted_as_they_would_be_alone(seed, kernel, kind):
    X, y, queries = awkward_table(seed)
    y = classes_of(y, seed) if kind is SupportVectorClassifier else y
    variants = [kind(kernel, C, gamma) for C in (1.1, 0.013) for gamma in ("scale", 0.1)]
    variants[0].fit_variants(X, y, variants)
    for variant in variants:
        together, alone = (next(v._decisions(queries)) for v in (variant, clone(variant).fit(X, y)))
        np.testing.assert_allclose(together, alone, atol=1e-6)


def test_a_scaled_target_matches_svr_on_standard_scores():
    X, y = load_diabetes(return_X_y=True)
    ours = SupportVectorRegressor("rbf", scale_target=True).fit(X, 1000 * y).predict(X)
    theirs = TransformedTargetRegressor(SVR(), transformer=StandardScaler()).fit(X, y).predict(X)
    np.testing.assert_allclose(ours / 1000, theirs, atol=0.01 * y.std())
