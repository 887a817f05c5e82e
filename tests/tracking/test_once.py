"""MLflow gets each run once, and one run's trouble is no other's."""

import subprocess
from pathlib import Path

import pytest

import mlcore
from support import mlflow_client, mlflow_runs, stored_runs, sweep, wait_for


def logged_ids():
    return [run.data.tags["mlcore.id"] for run in mlflow_runs()]


@pytest.mark.slow
def test_syncs_beside_a_sweep_and_each_other_duplicate_nothing(cli):
    sweep("k=range(1,16)")
    options = {"stdout": subprocess.DEVNULL}
    commands = [subprocess.Popen([*cli.argv, "-m", "k=range(1,41)"], **options)]
    wait_for(lambda: len(stored_runs()) > 20)
    commands += [subprocess.Popen([*cli.argv, "sync"], **options) for _ in range(2)]
    assert [command.wait() for command in commands] == [0] * 3
    assert logged_ids() == sorted(folder.name for folder in Path("runs").glob("2*"))
    assert {run.info.status for run in mlflow_runs()} == {"FINISHED"}


def test_another_experiment_name_neither_duplicates_nor_revives(cli, monkeypatch):
    _, kept = mlcore.run("k=1"), mlcore.run("k=2")
    mlflow_client().delete_run(mlflow_runs()[0].info.run_id)
    monkeypatch.setenv("MLFLOW_EXPERIMENT_NAME", "other")
    assert "Sent 0 runs" in cli("sync").stdout
    assert logged_ids() == [kept.id]


@pytest.mark.slow
def test_a_run_that_cannot_be_logged_blocks_no_other_and_is_completed_later(cli):
    refused, _ = sweep("k=1,2", "save=true")
    description = refused.dir / "model" / "model.json"
    description.rename("aside")
    assert refused.id in cli("sync", status=1).stderr
    assert "MLflow" not in cli("k=3").stderr
    runs = mlflow_runs()
    assert [run.info.status for run in runs] == ["FINISHED"] * 4
    assert ["mlcore.incomplete" in run.data.tags for run in runs] == [False, True, False, False]
    Path("aside").rename(description)
    assert "Sent 1 run;" in cli("sync").stdout
    assert ["mlcore.incomplete" in run.data.tags for run in mlflow_runs()] == [False] * 4
