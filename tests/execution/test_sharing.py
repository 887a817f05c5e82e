"""Work that jobs share is done once, and what is one job's own stays with it."""

import sys
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import pytest
from joblib import cpu_count
from threadpoolctl import threadpool_info, threadpool_limits

from mlcore.system import progress
from support import add_plugin, run, sweep

PLUGIN = """
    import os, threading, time, warnings
    from typing import Annotated

    import mlcore
    from sklearn.linear_model import Ridge
    from sklearn.preprocessing import StandardScaler

    FITS = []

    class Counted(Ridge):
        def fit(self, X, y):
            FITS.append(threading.get_ident())
            time.sleep(float(os.environ.get("FIT_SECONDS", 0)))
            if self.alpha == 13:
                warnings.warn("unlucky")
            self.rows_ = X, y
            return super().fit(X, y)

        def predict_variants(self, X, variants):
            if any(variant.alpha == 13 for variant in variants):
                warnings.warn("unlucky")
            return [Ridge(variant.alpha).fit(*self.rows_).predict(X) for variant in variants]

    class Logged(StandardScaler):
        def fit(self, X, y=None):
            with open("feature_fits.txt", "a") as file:
                file.write("x")
            return super().fit(X)

    def counted(alpha: Annotated[float, mlcore.Parameter(one_pass=True)] = 1.0):
        return Counted(alpha)

    @mlcore.traits(thread_safe=True)
    def safe(alpha: float = 1.0):
        return Counted(alpha)

    @mlcore.hookimpl
    def register_models(register):
        register(counted)
        register(safe)

    @mlcore.hookimpl
    def register_features(register):
        register(lambda: Logged(), name="logged")

    @mlcore.hookimpl(wrapper=True)
    def run_finished(result):
        FITS.append("before") if result.config["seed"] == 7 else None
        return (yield)
"""
FOLDS = ("dataset=diabetes", "evaluator=kfold")


@pytest.fixture(autouse=True)
def fits(monkeypatch):
    add_plugin(monkeypatch, PLUGIN, "counting")
    return lambda: sys.modules["mlcore_plugin_counting"].FITS


def test_a_one_pass_batch_fits_once(fits):
    sweep("dataset=diabetes", "model=counted", alpha=np.linspace(0.1, 2, 20))
    assert len(fits()) == 1


def test_nested_tuning_fits_once_for_each_inner_and_outer_fold(fits):
    run(*FOLDS, "model=counted", tune={"alpha": np.linspace(0.1, 2, 20)})
    assert len(fits()) == 5 * (5 + 1)


@pytest.mark.slow
def test_each_worker_fits_the_features_once(cli):
    cli(
        "-m",
        *FOLDS,
        "model=safe",
        "features=logged",
        "alpha=1,2,3,4,5,6",
        "jobs=2",
        "tracking=none",
    )
    assert len(Path("feature_fits.txt").read_text()) <= 2 * 5


def test_a_wrapper_hook_runs(fits):
    run("seed=7")
    assert fits() == ["before"]


def is_warned(result):
    return any("unlucky" in note for note in result.notes)


def test_a_warning_in_a_one_pass_batch_stays_with_its_job():
    results = sweep(*FOLDS, "model=counted", "alpha=1,13,20,30")
    assert list(map(is_warned, results)) == [False, True, False, False]


def test_a_warning_stays_with_its_thread(monkeypatch):
    run(*FOLDS, "model=safe")
    monkeypatch.setenv("FIT_SECONDS", "0.03")
    with ThreadPoolExecutor(3) as pool:
        results = pool.map(lambda alpha: run(*FOLDS, "model=safe", alpha=alpha), [1, 13, 20])
        assert list(map(is_warned, results)) == [False, True, False]


@pytest.mark.skipif(cpu_count() < 2, reason="there is one core")
def test_only_a_model_that_says_it_is_safe_runs_in_threads(fits, monkeypatch):
    monkeypatch.setenv("FIT_SECONDS", "0.03")
    run("model=svm")
    with threadpool_limits(2):
        plain = run(*FOLDS, "model=counted", "alpha=13")
        assert set(fits()) == {threading.get_ident()}
        threaded = run(*FOLDS, "model=safe", "alpha=13")
        assert {pool["num_threads"] for pool in threadpool_info()} == {2}
    assert len(set(fits())) == 3
    assert threaded.predictions.predicted == pytest.approx(plain.predictions.predicted)
    assert is_warned(threaded)


def test_long_work_says_so_early_and_writes_its_progress_to_a_log(monkeypatch, capsys):
    clock = iter(range(0, 10_000, 2))
    monkeypatch.setattr(time, "monotonic", lambda: next(clock))
    assert list(progress.progress(range(100), "Splits", quicker="Try less.")) == list(range(100))
    first, *later = capsys.readouterr().err.splitlines()
    assert first == "Splits: this will take about 3 minutes. Try less."
    assert later[0] == "Splits: 16 of 100 done, about 3 minutes left."
    assert len(later) == 6
