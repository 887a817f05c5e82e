"""Real processes, stopped at the worst moments."""

import os
import random
import resource
import signal
import subprocess
import time
from pathlib import Path

import psutil
import pytest

from support import add_plugin, background, mlflow_runs, stored_runs, wait_for

pytestmark = pytest.mark.slow

SLOW = """
    import time

    import numpy as np
    from sklearn.dummy import DummyClassifier
    from sklearn.svm import SVC

    import mlcore

    class Slow(DummyClassifier):
        def fit(self, X, y):
            time.sleep(0.1)
            return super().fit(X, y)

    class Endless(DummyClassifier):
        def fit(self, X, y):
            X = np.random.default_rng(0).normal(size=(2000, 3)) * 1e4
            open("fitting", "w").close()
            SVC(kernel="linear", C=1e6).fit(X, np.arange(2000) % 2)

    @mlcore.hookimpl
    def register_models(register):
        register(Slow, name="slow")
        register(Endless, name="endless")
"""
JOBS = 30
SWEEP = ("-m", "model=slow", f"seed=range({JOBS})")


@pytest.fixture(autouse=True)
def plugin(monkeypatch):
    add_plugin(monkeypatch, SLOW)


def processes_here():
    """The processes, other than this one, that were started in the test's folder."""
    found = psutil.process_iter(["cwd", "status"])
    here = [p for p in found if p.info["cwd"] == str(Path.cwd()) and p.info["status"] != "zombie"]
    return [process for process in here if process.pid != os.getpid()]


def test_twelve_commands_started_together_all_finish(cli):
    commands = [
        subprocess.Popen([*cli.argv, f"k={k}"], stdout=subprocess.DEVNULL) for k in range(1, 13)
    ]
    assert [command.wait() for command in commands] == [0] * 12
    assert sorted(result.config["model"]["k"] for result in stored_runs()) == list(range(1, 13))
    assert [run.info.status for run in mlflow_runs()] == ["FINISHED"] * 12


def stop(command, how):
    if how == "ctrl-c":
        os.killpg(command.pid, signal.SIGINT)
    elif how == "kill the driver":
        command.kill()
    else:
        for process in processes_here():
            process.kill()
    command.wait()


@pytest.mark.parametrize("jobs", [1, 2])
@pytest.mark.parametrize("how", ["ctrl-c", "kill the driver", "kill everything"])
def test_a_stopped_sweep_loses_nothing_and_resumes(cli, how, jobs):
    chance = random.Random(f"{how}{jobs}")
    moments = [
        lambda: Path("runs/.mlflow/draft.db").exists() or Path("runs/mlflow.db").exists(),
        lambda: len(list(Path("runs").glob("mlartifacts/**/result.json"))) > 1,
    ]
    kept = {}
    for moment in moments:
        sweep = ("mlcore", *SWEEP, f"jobs={jobs}", "resume=true")
        with background(*sweep, stderr=subprocess.PIPE) as command:
            wait_for(moment)
            time.sleep(chance.uniform(0, 0.3))
            stop(command, how)
            wait_for(lambda: not processes_here(), seconds=30)
            assert "Traceback" not in command.stderr.read()
        now = {result.id: len(result.predictions) for result in stored_runs()}
        assert kept.items() <= now.items()
        assert set(now.values()) == {38}
        kept = now

    cli("k=1")
    assert "RUNNING" not in {run.info.status for run in mlflow_runs()}
    assert not [path for path in Path("runs/.writing").iterdir() if path.is_dir()]

    records = cli.json(*SWEEP, "resume=true")
    assert kept.keys() <= {record["id"] for record in records}
    assert len(stored_runs()) == JOBS + 1
    mirrored = [run for run in mlflow_runs() if "accuracy" in run.data.metrics]
    assert [run.data.tags["mlcore.id"] for run in mirrored] == [r.id for r in stored_runs()]
    assert {run.info.status for run in mirrored} == {"FINISHED"}


def test_ctrl_c_stops_a_fit_that_never_returns_to_python():
    with background("mlcore", "model=endless") as command:
        wait_for(Path("fitting").exists)
        time.sleep(0.5)
        command.send_signal(signal.SIGINT)
        assert command.wait(timeout=30) == 130
    assert stored_runs() == []


def test_a_failed_write_leaves_no_partial_run(cli):
    def limit_file_size():
        resource.setrlimit(resource.RLIMIT_FSIZE, (8000, 8000))

    sweep = ("-m", "dataset=iris,gaussians", "evaluator=loo", "tracking=none")
    assert "too large" in cli(*sweep, status=1, preexec_fn=limit_file_size).stderr
    (first,) = stored_runs()
    assert len(list(Path("runs").glob("2*-00?"))) == 1
    assert [record["id"] == first.id for record in cli.json(*sweep, "resume=true")] == [True, False]
