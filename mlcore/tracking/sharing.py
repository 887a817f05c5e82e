"""One MLflow process for all the calls of a Python session, which then pay its start-up once."""

import atexit
import os
import threading
from collections.abc import Iterator
from contextlib import contextmanager

from mlcore.tracking.process import MlflowProcess

_idle: list[tuple[object, MlflowProcess]] = []
_lock = threading.Lock()


@contextmanager
def shared_process(wanted: bool = True) -> Iterator[MlflowProcess | None]:
    if not wanted:
        yield None
        return
    settings = _settings()
    with _lock:
        started_with, mlflow = _idle.pop() if _idle else (None, None)
    if mlflow and not (started_with == settings and mlflow.is_alive):
        mlflow.close()
        mlflow = None
    mlflow = mlflow or MlflowProcess()
    try:
        yield mlflow
    finally:
        if mlflow.is_busy:
            # The call was cut short, and the next must not inherit its queue.
            mlflow.close()
        else:
            _idle.append((settings, mlflow))


def _settings() -> object:
    """What the process took from ours when it started, and would now take differently."""
    if os.environ.get("MLFLOW_TRACKING_URI"):
        return dict(os.environ), os.getcwd()  # noqa: PTH109
    return os.environ.get("MLFLOW_EXPERIMENT_NAME")


@atexit.register
def _close_idle() -> None:
    while _idle:
        _idle.pop()[1].close()


# A forked child must not talk over its parent.
if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_idle.clear)
