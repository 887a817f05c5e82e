"""Where mlcore lists the models, it keeps to those that suit the data and names the others."""

from pathlib import Path

import numpy as np
import pytest

import mlcore
from mlcore.components.discovery import load_plugins
from mlcore.config.planning import plan, read_request
from support import add_plugin, run, sweep


def planned(*arguments):
    jobs = plan(read_request(arguments, load_plugins().registry, sweep=True))
    return {job.varied["model"] for job in jobs}, " ".join(jobs[0].notes)


@pytest.mark.parametrize("dataset", ["iris", "diabetes"])
def test_the_leaderboard_has_every_built_in_family_that_a_glob_finds(dataset):
    families, note = planned("experiment=leaderboard", f"dataset={dataset}")
    assert families == planned("model=glob(*)", f"dataset={dataset}")[0]
    assert {"baseline", "knn", "forest"} < families
    absent = "ols" if dataset == "iris" else "logistic"
    assert absent not in families
    assert f"model={absent}" in note


def test_each_job_of_the_leaderboard_scores_as_it_would_alone():
    results = sweep("experiment=leaderboard", "model=logistic,knn,svm", "dataset=wine")
    assert {result.status for result in results} == {"finished"}
    (job,) = [result for result in results if result.varied == {"model": "svm", "C": 3}]
    assert (
        job.score == run("dataset=wine", "evaluator=kfold", "model=svm", "kernel=rbf", "C=3").score
    )


def test_a_glob_runs_what_it_can_and_says_what_it_left_out():
    results = sweep("model=glob(*,exclude=[forest,boosting])")
    assert {result.status for result in results} == {"finished"}
    assert any("model=sklearn (needs estimator=)" in note for note in results[0].notes)
    assert "sklearn" in planned("model=glob(*)", "estimator=GaussianNB")[0]


def test_a_model_that_is_too_slow_for_the_rows_runs_only_when_named(monkeypatch):
    source = """
        import mlcore

        @mlcore.traits(most_rows=100)
        def slow(): ...

        @mlcore.hookimpl
        def register_models(register):
            register(slow)
    """
    add_plugin(monkeypatch, source)
    families, note = planned("model=glob(*)")
    assert "slow" not in families
    assert "model=slow (slow beyond 100 rows" in note
    assert "slow" in planned("model=glob(*)", "take=100")[0]
    assert "slow" in planned("model=slow,knn")[0]


def test_nothing_left_to_run_is_an_error_and_bad_data_is_named():
    with pytest.raises(mlcore.InputError, match="Nothing is left to run"):
        sweep("model=glob([ols,ridge])")
    with pytest.raises(mlcore.InputError, match=r"nowhere\.csv"):
        sweep("experiment=leaderboard", "dataset=table", "path=nowhere.csv")
    assert not Path("runs").exists()


def test_the_leaderboard_suits_a_small_table_and_a_target_in_any_unit():
    X = np.random.default_rng(0).normal(size=(24, 3))
    y = X[:, 0] + np.sin(range(24)) / 10
    small, large = (
        sweep("experiment=leaderboard", "model=knn,lasso", "knn.k=3", data=(X, y * unit))
        for unit in (1e-4, 1e4)
    )
    assert [job.score for job in small] == pytest.approx([job.score for job in large])
    assert max(job.score for job in small if job.varied["model"] == "lasso") > 0.95
    families, note = planned("experiment=leaderboard", "take=24")
    assert "knn" in families
    assert "model=knn k=15, model=knn k=25 (needs more than 24 rows)" in note
