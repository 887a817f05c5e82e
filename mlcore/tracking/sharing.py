"""One MLflow process for all the calls of a Python session, which then pay its start-up once."""

import atexit
import os
import threading
from collections.abc import Iterator
from contextlib import contextmanager

from mlcore.tracking.courier import Courier

_idle: list[tuple[object, Courier]] = []
_lock = threading.Lock()


@contextmanager
def shared_courier(wanted: bool = True) -> Iterator[Courier | None]:
    if not wanted:
        yield None
        return
    settings = _settings()
    with _lock:
        started_with, courier = _idle.pop() if _idle else (None, None)
    if courier and not (started_with == settings and courier.is_alive):
        courier.close()
        courier = None
    courier = courier or Courier()
    try:
        yield courier
    finally:
        if courier.is_busy:
            # The call was cut short, and the next must not inherit its queue.
            courier.close()
        else:
            _idle.append((settings, courier))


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
