"""The driver's end of the process that talks to MLflow.

MLflow takes longer to import than a small experiment takes to run, so it loads beside the
computation. A process of its own also keeps its settings out of the caller's, and a store that is
down from costing a result. This module imports little, to get that process started early.
"""

import json
import subprocess
import sys
from contextlib import suppress
from pathlib import Path
from typing import Literal, TypeAlias

from mlcore.system.progress import progress
from mlcore.tracking.environment import mlflow_environment

Action: TypeAlias = Literal["add", "ensure", "open", "close", "attach"]
"""The methods of `Mirror`; each takes a path."""

GRACE_SECONDS = 3
"""How long the worker goes on with its queue after the driver has gone."""


class MlflowProcess:
    def __init__(self) -> None:
        self._queued = 0
        self._process = subprocess.Popen(
            # -P keeps a user's own mlflow.py or random.py off the path.
            [sys.executable, "-P", "-m", "mlcore.tracking.worker"],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            bufsize=0,
            env={**mlflow_environment(), "OPENBLAS_NUM_THREADS": "1"},
            # Out of reach of Ctrl-C, so that it can finish what it is writing.
            start_new_session=True,
            creationflags=getattr(subprocess, "CREATE_NEW_PROCESS_GROUP", 0),
        )

    @property
    def is_alive(self) -> bool:
        return self._process.poll() is None

    @property
    def is_busy(self) -> bool:
        return self._queued > 0

    def send(self, action: Action, path: Path) -> None:
        """Queue work and return at once."""
        self._write([action, str(path)])

    def wait(self) -> tuple[int, str | None]:
        """Wait for the queue; return how many runs were sent, and what went wrong if anything."""
        self._write(None)
        assert self._process.stdout is not None
        # The worker writes one byte for each message, then a line for the pause.
        for _ in progress(range(self._queued), "MLflow"):
            self._process.stdout.read(1)
        answer = self._process.stdout.readline()
        self._queued = 0
        sent, problem = (
            json.loads(answer) if answer else (0, "its process stopped. Try `mlcore sync`.")
        )
        return sent, problem

    def close(self) -> None:
        self._process.communicate()

    def _write(self, message: object) -> None:
        assert self._process.stdin is not None
        self._queued += 1
        # A dead worker is reported once, by `wait`. On Windows its pipe raises a plain OSError.
        with suppress(OSError):
            self._process.stdin.write(json.dumps(message).encode() + b"\n")
