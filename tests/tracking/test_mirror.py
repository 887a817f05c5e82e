"""The plain files are the record, and MLflow catches up with them."""

import shutil
import sqlite3
import subprocess
from contextlib import closing, contextmanager
from pathlib import Path

import pytest

import mlcore
from support import (
    add_plugin,
    background,
    free_port,
    is_listening,
    mlflow_client,
    mlflow_runs,
    stored_runs,
    wait_for,
)


def artifacts(run, root="runs", uri=None):
    return {file.path for file in mlflow_client(root, uri).list_artifacts(run.info.run_id)}


def test_a_run_is_in_mlflow_when_the_command_exits(cli, monkeypatch):
    monkeypatch.setenv("MLFLOW_RUN_ID", "someone-elses")
    (record,) = cli.json("model=knn", "k=4")
    (run,) = mlflow_runs()
    assert (run.info.status, run.info.run_name) == ("FINISHED", "knn on iris")
    assert record["metrics"].items() <= run.data.metrics.items()
    expected = {"model": "knn", "model.k": "4", "data.fingerprint": record["data"]["fingerprint"]}
    assert expected.items() <= run.data.params.items()
    assert artifacts(run) == {file.name for file in Path(record["dir"]).glob("[!.]*")}


def test_a_sweep_is_a_parent_with_children_named_for_what_varied(cli):
    cli("-m", "model=knn,svm", "k=1,3")
    parent, *children = mlflow_runs()
    assert (parent.info.run_name, parent.info.status) == ("sweep model=knn,svm k=1,3", "FINISHED")
    assert [c.info.run_name for c in children] == ["model=knn k=1", "model=knn k=3", "model=svm"]
    assert {child.data.tags["mlflow.parentRunId"] for child in children} == {parent.info.run_id}


def test_labels_that_mlflow_forbids_in_keys_lose_nothing(capsys):
    labels = ["<=50K", ">=50K", "../x", "é" * 300]
    mlcore.run("k=1", "evaluator=resub", data=(range(8), labels * 2))
    (run,) = mlflow_runs()
    assert sum(key.startswith("recall.") for key in run.data.metrics) == 4
    assert capsys.readouterr().err == ""


def test_sync_sends_what_is_missing_once_and_respects_deletions(cli):
    mlcore.run("k=1")
    mlcore.sweep("k=2,3", "tracking=none")
    mlflow_client().delete_run(mlflow_runs()[0].info.run_id)
    assert "Sent 2 runs" in cli("sync").stdout
    assert "Sent 0 runs" in cli("sync").stdout
    parent, *children = mlflow_runs()
    assert [child.data.tags["mlflow.parentRunId"] for child in children] == [parent.info.run_id] * 2


@pytest.mark.slow
def test_a_deleted_experiment_blocks_nothing_and_stays_deleted(cli):
    mlcore.run("k=1")
    mlflow_client().delete_experiment(mlflow_runs()[0].info.experiment_id)
    mlcore.run("k=2")
    cli("sync")
    assert [run.data.params["model.k"] for run in mlflow_runs()] == ["2"]


@pytest.mark.slow
def test_a_locked_database_costs_no_result(cli):
    cli("k=1")
    with closing(sqlite3.connect("runs/mlflow.db")) as connection:
        connection.execute("BEGIN EXCLUSIVE")
        done = cli("k=2")
    assert ("accuracy" in done.stdout, "mlcore sync" in done.stderr) == (True, True)
    cli("sync")
    assert len(mlflow_runs()) == 2


@pytest.mark.slow
def test_a_damaged_database_is_left_alone_and_can_be_rebuilt(cli):
    Path("runs").mkdir()
    Path("runs/mlflow.db").write_text("not a database" * 100)
    assert "mlflow.db is damaged. Move it" in cli("k=2").stderr
    assert Path("runs/mlflow.db").read_text() == "not a database" * 100
    Path("runs/mlflow.db").unlink()
    assert "Sent 1 run;" in cli("sync").stdout


@pytest.mark.slow
def test_a_moved_folder_keeps_working_and_never_writes_to_its_old_place(cli):
    (first,) = cli.json("k=1", "runs_dir=old place/é")
    shutil.move("old place/é", "runs")
    Path("old place").rmdir()
    cli("k=2")
    cli("report", first["id"])
    assert not Path("old place").exists()
    old, new = mlflow_runs()
    assert artifacts(old) == artifacts(new) | {"report.html"}
    assert "result.json" in artifacts(new)
    assert len(stored_runs()[0].predictions) == 38


GATED = """
    import time
    from pathlib import Path

    from sklearn.dummy import DummyClassifier

    import mlcore

    def gated(gate: str = "."):
        while not Path(gate).exists():
            time.sleep(0.05)
        return DummyClassifier()

    @mlcore.hookimpl
    def register_models(register):
        register(gated)
"""


@contextmanager
def mlflow_server(port):
    Path("server").mkdir(exist_ok=True)
    address = ("--host", "127.0.0.1", "--port", port, "--workers", 1)
    store = ("--backend-store-uri", "sqlite:///server.db")
    with background("mlflow", "server", *address, *store, cwd="server"):
        wait_for(lambda: is_listening(port))
        yield
    wait_for(lambda: not is_listening(port))


@pytest.mark.slow
def test_a_sweep_logs_to_a_server_and_survives_its_being_stopped(cli, monkeypatch):
    add_plugin(monkeypatch, GATED)
    port = free_port()
    uri = f"http://127.0.0.1:{port}"
    monkeypatch.setenv("MLFLOW_SERVER_ENABLE_JOB_EXECUTION", "false")
    monkeypatch.setenv("MLFLOW_MODEL_CATALOG_URI", "")
    sweep = ("-m", "model=gated", "gate=.,stopped")
    with mlflow_server(port), monkeypatch.context() as patched:
        patched.setenv("MLFLOW_TRACKING_URI", uri)
        command = subprocess.Popen([*cli.argv, *sweep], stderr=subprocess.PIPE, text=True)
        wait_for(lambda: "FINISHED" in {run.info.status for run in mlflow_runs(uri=uri)})
    Path("stopped").touch()
    assert "mlcore sync" in command.communicate()[1]
    assert (command.returncode, len(stored_runs())) == (0, 2)

    with mlflow_server(port):
        monkeypatch.setenv("MLFLOW_TRACKING_URI", uri)
        cli("sync")
        runs = mlflow_runs(uri=uri)
        assert [run.info.status for run in runs] == ["FINISHED"] * 3
        assert "result.json" in artifacts(runs[-1], uri=uri)
    assert not Path("runs/mlflow.db").exists()


@pytest.mark.slow
def test_sync_names_a_damaged_run_and_sends_the_others(cli):
    damaged, _ = mlcore.sweep("k=1,3", "tracking=none")
    (damaged.dir / "result.json").write_text("{")
    done = cli("sync")
    assert damaged.id in done.stderr
    assert "Sent 1 run;" in done.stdout
