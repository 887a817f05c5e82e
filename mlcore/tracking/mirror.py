"""Copies stored runs and sweeps into MLflow. Every step can be repeated, so it can be resumed."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import datetime
from functools import cached_property
from itertools import count
from pathlib import Path

from mlflow import MlflowClient
from mlflow.entities import Run, ViewType
from mlflow.exceptions import MlflowException
from mlflow.store.tracking.sqlalchemy_store import SqlAlchemyStore

from mlcore.storage.claims import abandoned, claim
from mlcore.storage.result import Result
from mlcore.storage.store import is_sweep, read
from mlcore.storage.sweeps import Sweep
from mlcore.tracking import entities
from mlcore.tracking.database import artifact_uri, open_database, server_uri

_ID, _WRITER = "mlcore.id", "mlcore.writer"
_STATUS = {"finished": "FINISHED", "failed": "FAILED", "unfinished": "KILLED"}


@contextmanager
def open_mirror(root: Path) -> Iterator["Mirror"]:
    """Connect, and first settle whatever a command that died left marked as running."""
    server = server_uri()
    client = MlflowClient(server or open_database(root))
    writers = root / ".mlflow" / "writers"
    try:
        experiment = _experiment(client, None if server else artifact_uri(root))
        with claim(writers) as writer:
            mirror = Mirror(client, experiment, root, writer.name)
            for dead in abandoned(writers):
                mirror.settle(dead.name)
            yield mirror
            mirror.close_open_sweeps()
    finally:
        # A pooled connection would go on writing to a database that has since been deleted.
        if isinstance(store := client._tracking_client.store, SqlAlchemyStore):
            store.engine.dispose()


def _experiment(client: MlflowClient, location: str | None) -> str:
    """The experiment's id. A deleted one blocks its name, so the next free number is added."""
    base = os.environ.get("MLFLOW_EXPERIMENT_NAME") or "mlcore"
    for name in (f"{base}-{number}" if number > 1 else base for number in count(1)):
        found = client.get_experiment_by_name(name)
        if found is None:
            try:
                tags = {"mlflow.experimentKind": "custom_model_development"}
                return str(client.create_experiment(name, location and f"{location}/runs", tags))
            except MlflowException:
                # Another command may have created it a moment ago.
                if (found := client.get_experiment_by_name(name)) is None:
                    raise
        if found.lifecycle_stage == "active":
            return str(found.experiment_id)
    raise AssertionError("unreachable")


class Mirror:
    def __init__(self, client: MlflowClient, experiment: str, root: Path, writer: str) -> None:
        self._client, self._experiment, self._root, self._writer = client, experiment, root, writer
        self._parents: dict[str, str] = {}
        self._open: set[Path] = set()
        self.sent = 0

    def add(self, folder: Path) -> None:
        """Log a run that is known to be new."""
        result = Result.read(folder)
        self._fill(self._create(result), result)

    def ensure(self, folder: Path) -> None:
        """Log a run or a sweep unless MLflow has it; one that the user deleted there stays so."""
        if folder.name in self._known:
            return
        if is_sweep(folder):
            self.open(folder)
            self.close(folder)
        else:
            self.add(folder)

    def open(self, folder: Path) -> None:
        """Start the parent run of a sweep."""
        self._parents[folder.name] = self._create(Sweep.read(folder))
        self._open.add(folder)

    def close(self, folder: Path) -> None:
        self._fill(self._parents[folder.name], Sweep.read(folder))
        self._open.discard(folder)

    def close_open_sweeps(self) -> None:
        for folder in list(self._open):
            self.close(folder)

    def attach(self, file: Path) -> None:
        """Add a file of a run's folder, such as its report, to that run."""
        for run in self._search(f"tags.`{_ID}` = '{file.parent.name}'", ViewType.ACTIVE_ONLY):
            self._client.log_artifact(run.info.run_id, str(file))
            return
        self.ensure(file.parent)

    def settle(self, writer: str) -> None:
        """Finish the runs that a dead writer had begun."""
        for run in self._search(
            f"tags.`{_WRITER}` = '{writer}' AND status = 'RUNNING'", ViewType.ACTIVE_ONLY
        ):
            folder = self._root / run.data.tags[_ID]
            if folder.is_dir():
                self._fill(run.info.run_id, read(folder))
            else:
                self._client.set_terminated(run.info.run_id, "KILLED")

    @cached_property
    def _known(self) -> dict[str, str]:
        """MLflow's id for each of ours that it has."""
        runs = self._search(f"tags.`{_ID}` LIKE '%'", ViewType.ALL)
        return {run.data.tags[_ID]: run.info.run_id for run in runs}

    def _search(self, condition: str, view: int) -> list[Run]:
        runs: list[Run] = []
        token = None
        while True:
            page = self._client.search_runs([self._experiment], condition, view, page_token=token)
            runs += page
            if not (token := page.token):
                return runs

    def _parent(self, sweep: str) -> str | None:
        if sweep not in self._parents and is_sweep(self._root / sweep):
            self.ensure(self._root / sweep)
        return self._parents.get(sweep) or self._known.get(sweep)

    def _create(self, record: Result | Sweep) -> str:
        tags = {_ID: record.id, _WRITER: self._writer, "mlflow.source.name": "mlcore"}
        if isinstance(record, Result):
            if record.sweep and (parent := self._parent(record.sweep)):
                tags["mlflow.parentRunId"] = parent
            if record.error:
                tags["mlcore.error"] = record.error[: entities.LONGEST_VALUE]
        run = self._client.create_run(self._experiment, _start(record), tags, record.name[:250])
        return str(run.info.run_id)

    def _fill(self, run_id: str, record: Result | Sweep) -> None:
        folder, end = self._root / record.id, None
        if isinstance(record, Result):
            end = _start(record) + round(1000 * record.seconds)
            self._client.log_batch(
                run_id, entities.metrics(record, end), entities.parameters(record)
            )
            self.sent += 1
        self._client.log_artifacts(run_id, str(folder))
        if isinstance(record, Result) and record.config["save"] and not record.error:
            from mlcore.saving.mlflow_model import log_saved_model

            log_saved_model(self._client, run_id, folder)
        self._client.set_terminated(run_id, _STATUS[record.status], end)


def _start(record: Result | Sweep) -> int:
    return round(1000 * datetime.fromisoformat(record.started).timestamp())
