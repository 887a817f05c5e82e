"""The svm as a component and an estimator: descriptions, refusals, memory and Ctrl-C."""

import json
import signal
import subprocess
import sys
import time
import tracemalloc
from unittest.mock import Mock

import numpy as np
import pytest
import skops.io
from sklearn.datasets import load_diabetes, load_iris, make_classification
from sklearn.svm import SVR
from sklearn.utils.estimator_checks import check_estimator

import mlcore
from left_out import assert_shortcut_is_exact
from mlcore_builtin.estimators.svm import (
    SupportVectorClassifier,
    SupportVectorRegressor,
    leave_one_out,
    memory,
    solver,
)
from support import run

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


def test_the_description_gives_the_boundary():
    model = SupportVectorClassifier()
    learned = model.fit([[0, 5], [4, 5], [9, 5]], [1, 0, 0]).describe()
    assert learned == {
        "support_vectors": 2,
        "support_vectors_by_class": [1, 1],
        "coef": [pytest.approx([-0.5, 0])],
        "intercept": pytest.approx([1]),
        "text": ["linear kernel, 2 support vectors"],
    }


@pytest.mark.parametrize("settings", [{"kernel": "poly", "coef0": -1}, {"kernel": "sigmoid"}])
def test_leave_one_out_declines_a_kernel_with_several_optima(settings):
    model = SupportVectorClassifier(**settings)
    assert assert_shortcut_is_exact([model], *load_iris(return_X_y=True)) == 0


@pytest.mark.parametrize("spread", [1, 1000])
def test_leave_one_out_resumes_for_support_vectors_and_seldom_starts_again(monkeypatch, spread):
    random = np.random.default_rng(0)
    y = np.arange(400) % 2
    X = (random.normal(size=(400, 20)) + 0.7 * y[:, None]) * np.geomspace(1, spread, 20)
    spies = {name: Mock(wraps=getattr(leave_one_out, name)) for name in ("solve", "resume")}
    for name, spy in spies.items():
        monkeypatch.setattr(leave_one_out, name, spy)
    model = SupportVectorClassifier()
    model.predict_left_out(mlcore.LeftOut(X, y, np.arange(len(y))), [model])
    assert spies["resume"].call_count == len(model.fit(X, y).support_) > 30
    assert spies["solve"].call_count < len(model.support_) / 10


def test_an_absurd_degree_is_refused():
    with pytest.raises(mlcore.InputError, match=r"degree=2000000000 is not valid.*at most 100"):
        run("model=svm", "kernel=poly", "degree=2000000000")


def test_an_experiment_scales_a_target_in_dollars_and_a_bare_model_does_not():
    X, y = load_diabetes(return_X_y=True)
    data = mlcore.make_dataset(X, 1000 * y, mixed_units=True)
    assert run("model=svm", "kernel=rbf", data=data).score > 0.2
    assert run("model=svm", "kernel=rbf", "scale_target=false", data=data).score < 0.01
    bare = mlcore.component("model", "svm", data=data, kernel="rbf").fit(X, y)
    np.testing.assert_allclose(bare.predict(X), SVR().fit(X, y).predict(X), atol=0.02)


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
        ("degree", 2_000_000_000),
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
