"""The svm as a component and an estimator: descriptions, refusals, memory and Ctrl-C."""

import json
import signal
import subprocess
import sys
import time
import tracemalloc

import numpy as np
import pytest
import skops.io
from sklearn.datasets import load_digits, load_iris, make_classification
from sklearn.utils.estimator_checks import check_estimator

import mlcore
from mlcore_builtin.estimators.svm import (
    SupportVectorClassifier,
    SupportVectorRegressor,
    leave_one_out,
    memory,
    solver,
)

ESTIMATORS = [
    kind(kernel)
    for kind in (SupportVectorClassifier, SupportVectorRegressor)
    for kernel in ("linear", "rbf")
]


@pytest.mark.parametrize("model", ESTIMATORS, ids=repr)
def test_it_is_a_scikit_learn_estimator(model):
    check_estimator(model, on_skip=None)


@pytest.mark.parametrize("model", ESTIMATORS, ids=repr)
def test_it_survives_saving(model):
    X, y = load_iris(return_X_y=True)
    saved = skops.io.dumps(model.fit(X, y))
    loaded = skops.io.loads(saved, trusted=[type(model)])
    np.testing.assert_array_equal(loaded.predict(X), model.predict(X))


@pytest.mark.parametrize("kernel", ["linear", "rbf"])
def test_one_class_is_always_predicted(kernel):
    model = mlcore.component("model", "svm", kernel=kernel).fit(np.eye(3), ["b", "b", "b"])
    assert model.predict(np.zeros((2, 3))).tolist() == ["b", "b"]
    assert json.loads(json.dumps(model.describe()))["support_vectors"] == 0


def test_the_description_spells_out_the_boundary():
    model = SupportVectorClassifier(columns=("size", "age"), labels=("no", "yes"))
    learned = model.fit([[0, 5], [4, 5], [9, 5]], [1, 0, 0]).describe()
    assert learned == {
        "support_vectors": 2,
        "support_vectors_by_class": [1, 1],
        "coef": [pytest.approx([-0.5, 0])],
        "intercept": pytest.approx([1]),
        "text": [
            "linear kernel, 2 support vectors",
            "yes beats no when 0 < 1 - 0.5 size + 0 age",
        ],
    }


def test_the_command_shows_the_coefficients(cli):
    shown = cli("model=svm", "tracking=none").stdout
    assert "setosa beats versicolor when 0 <" in shown
    assert "petal_length" in shown


@pytest.mark.parametrize(
    "settings", [{"kernel": "rbf"}, {"kernel": "poly"}, {"kernel": "sigmoid", "gamma": 0.1}]
)
def test_leave_one_out_declines_when_it_would_not_be_exact(settings):
    assert SupportVectorClassifier(**settings).leave_one_out(*load_iris(return_X_y=True)) is None


def test_leave_one_out_refits_only_for_support_vectors(monkeypatch):
    X, y = load_digits(n_class=2, return_X_y=True)
    fits, solve = [], leave_one_out.solve
    monkeypatch.setattr(leave_one_out, "solve", lambda *args: fits.append(1) or solve(*args))
    SupportVectorClassifier().leave_one_out(X, y)
    assert 1 < len(fits) <= len(SupportVectorClassifier().fit(X, y).support_) + 3


@pytest.mark.parametrize(
    ("settings", "scale", "message"),
    [
        ({}, 1e200, "kernel=linear overflows"),
        ({"kernel": "poly", "degree": 90, "gamma": 1}, 1e3, "lower degree"),
        ({"kernel": "poly", "C": 1e30}, 1, "smaller C"),
    ],
)
def test_what_floats_cannot_hold_is_refused(settings, scale, message):
    X = np.random.default_rng(0).normal(size=(100, 1)) * scale
    with pytest.raises(mlcore.InputError, match=message):
        SupportVectorClassifier(**settings).fit(X, np.arange(100) % 2)


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("kernel", "rfb"),
        ("C", 0),
        ("C", "1"),
        ("gamma", -1),
        ("gamma", "big"),
        ("degree", 1.5),
        ("coef0", np.nan),
        ("epsilon", -1),
    ],
)
def test_a_wrong_parameter_is_named(name, value):
    with pytest.raises(mlcore.InputError, match=f"{name}={value} is not valid: it must be"):
        SupportVectorRegressor(**{name: value}).fit(np.eye(3), [1, 2, 3])


def peak_bytes(work):
    tracemalloc.start()
    work()
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return peak


@pytest.mark.parametrize("libsvm_rows", [0, 4000])
def test_no_kernel_matrix_beyond_the_budget_is_held(monkeypatch, libsvm_rows):
    monkeypatch.setattr(solver, "_MOST_LIBSVM_ROWS", libsvm_rows)
    monkeypatch.setattr(memory, "MOST_ROWS", 300)
    X, y = make_classification(4000, 10, flip_y=0.3, random_state=0)
    model = SupportVectorClassifier("rbf")
    peak = peak_bytes(lambda: model.fit(X, y).predict(X))
    assert len(model.support_) > 1500
    assert peak < 8 * len(X) ** 2 / 4


def test_a_linear_fit_needs_memory_in_proportion_to_its_rows():
    def peak(rows):
        X, y = make_classification(rows, 10, flip_y=0.3, random_state=0)
        return peak_bytes(lambda: SupportVectorClassifier().fit(X * 1000, y))

    assert peak(50_000) < 12 * peak(5_000)


LONG_FIT = """
import sys, numpy as np, mlcore
X = np.random.default_rng(0).normal(size=(100_000, 20))
model = mlcore.component("model", "svm", kernel=sys.argv[1], C=100)
try:
    print("fitting", flush=True)
    model.fit(X, np.arange(len(X)) % 2)
except KeyboardInterrupt:
    print("stopped")
"""


@pytest.mark.slow
@pytest.mark.parametrize("kernel", ["rbf", "sigmoid"])
def test_ctrl_c_stops_a_fit_that_would_take_many_minutes(kernel):
    argv = [sys.executable, "-c", LONG_FIT, kernel]
    with subprocess.Popen(argv, stdout=subprocess.PIPE, text=True) as child:
        try:
            child.stdout.readline()
            time.sleep(1)
            child.send_signal(signal.SIGINT)
            assert child.communicate(timeout=30)[0] == "stopped\n"
        finally:
            child.kill()


def test_a_left_out_refit_starts_from_every_support_vector(monkeypatch):
    random = np.random.default_rng(0)
    y = np.arange(3000) % 2
    X = (random.normal(size=(3000, 80)) + 0.7 * y[:, None]) * np.geomspace(1, 1000, 80)
    starts, solve = [], leave_one_out.solve

    def watched(points, problem, clearance=None):
        if clearance is not None:
            starts.append(np.count_nonzero(clearance <= 0))
        return solve(points, problem, clearance)

    monkeypatch.setattr(leave_one_out, "solve", watched)
    mlcore.component("model", "svm").leave_one_out(X, y)
    assert min(starts) >= len(starts) - 1 > 10
