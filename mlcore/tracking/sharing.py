"""When the MLflow process starts and finishes. Every command and call gets it from here.

An idle process is kept, so the calls of a Python session pay its start-up once, and a command can
start it before it knows its config.
"""

import atexit
import os
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from mlcore.system.terminal import tell
from mlcore.tracking.environment import server_uri
from mlcore.tracking.process import MlflowProcess

_idle: list[tuple[object, MlflowProcess]] = []
_lock = threading.Lock()


def start_early() -> None:
    """Let MLflow load beside whatever comes before `mlflow_process`."""
    _idle.append((_settings(), MlflowProcess()))


@contextmanager
def mlflow_process(wanted: bool = True) -> Iterator[MlflowProcess | None]:
    """Lend the process; on leaving, wait for what was sent, and say if MLflow is left behind."""
    if not wanted:
        yield None
        return
    with _borrowed() as process:
        try:
            yield process
        except Exception:
            # What was stored before a failure is still logged; only Ctrl-C does not wait.
            _finish(process)
            raise
        _finish(process)


def _finish(process: MlflowProcess) -> None:
    if process.is_busy and (problem := process.wait()[1]):
        tell(f"The results are stored, but MLflow was not updated: {problem}")


def sync(root: Path) -> tuple[int, str | None]:
    """Send whatever MLflow lacks of a runs folder; return how many runs, and any problem."""
    with _borrowed() as process:
        from mlcore.storage.store import RunStore

        for record in RunStore(root).records():
            process.send("ensure", root / record.id)
        return process.wait()


@atexit.register
def close_idle() -> None:
    while _idle:
        _idle.pop()[1].close()


@contextmanager
def _borrowed() -> Iterator[MlflowProcess]:
    settings = _settings()
    with _lock:
        started_with, process = _idle.pop() if _idle else (None, None)
    if process and not (started_with == settings and process.is_alive):
        process.close()
        process = None
    process = process or MlflowProcess()
    try:
        yield process
    finally:
        if process.is_busy:
            # The call was cut short, and the next must not inherit its queue.
            process.close()
        else:
            _idle.append((settings, process))


def _settings() -> object:
    """What the process took from ours when it started, and would now take differently."""
    if server_uri():
        # Credentials come under many names. Libraries set the thread counts as they load.
        variables = {k: v for k, v in os.environ.items() if not k.startswith(("KMP_", "OMP_"))}
        return variables, os.getcwd()  # noqa: PTH109
    return os.environ.get("MLFLOW_EXPERIMENT_NAME"), os.environ.get("MLFLOW_EXPERIMENT_ID")


# A forked child must not talk over its parent.
if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_idle.clear)
