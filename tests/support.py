"""Shared by tests that run whole experiments."""

import os
import signal
import socket
import subprocess
import sys
import textwrap
import time
from contextlib import contextmanager, suppress
from importlib.metadata import version
from pathlib import Path

from packaging.version import Version

import mlcore


def run(*overrides, **values):
    return mlcore.run(*overrides, "tracking=none", **values)


def sweep(*overrides, **values):
    return mlcore.sweep(*overrides, "tracking=none", **values)


def right(result):
    """How many predictions were right, and of how many."""
    predictions = result.predictions
    return int((predictions.actual == predictions.predicted).sum()), len(predictions)


def add_plugin(monkeypatch, source, name="extra"):
    path = Path(f"{name}.py").absolute()
    path.write_text(textwrap.dedent(source))
    monkeypatch.setenv("MLCORE_PLUGINS", str(path))
    return path


def stored_runs(root="runs"):
    return [mlcore.Result.read(file.parent) for file in sorted(Path(root).glob("2*/result.json"))]


def mlflow_client(root="runs", uri=None):
    from mlflow import MlflowClient

    from mlcore.tracking.database import database_uri

    return MlflowClient(uri or database_uri(Path(root).absolute()))


def mlflow_runs(root="runs", uri=None):
    """The active runs of every active experiment, oldest first."""
    client = mlflow_client(root, uri)
    experiments = [experiment.experiment_id for experiment in client.search_experiments()]
    return sorted(client.search_runs(experiments), key=lambda run: run.data.tags["mlcore.id"])


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as server:
        return server.getsockname()[1]


def wait_for(condition, seconds=120):
    deadline = time.monotonic() + seconds
    while not (value := condition()):
        assert time.monotonic() < deadline, f"gave up waiting for {condition}"
        time.sleep(0.02)
    return value


def is_listening(port):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


@contextmanager
def background(*arguments, **options):
    """`python -m ...` in a process group of its own, which is killed on leaving."""
    argv = [sys.executable, "-m", *map(str, arguments)]
    with subprocess.Popen(argv, start_new_session=True, text=True, **options) as process:
        try:
            yield process
        finally:
            with suppress(ProcessLookupError):
                os.killpg(process.pid, signal.SIGKILL)


def sklearn_is_before(release):
    return Version(version("scikit-learn")) < Version(release)
