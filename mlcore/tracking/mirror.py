"""Copies stored runs and sweeps into MLflow. Every step can be repeated, so it can be resumed."""

import shutil
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import datetime
from functools import cache
from pathlib import Path

from filelock import FileLock
from mlflow.entities import Run, RunTag

from mlcore.storage.claims import abandoned, claim
from mlcore.storage.ids import command_id, is_id
from mlcore.storage.result import Result
from mlcore.storage.store import is_sweep, read
from mlcore.storage.sweeps import Sweep, best_run
from mlcore.tracking import entities
from mlcore.tracking.connection import Connection, connect
from mlcore.tracking.places import scratch_folder
from mlcore.tracking.problems import describe_problem

_ID, _WRITER, _SWEEP = "mlcore.id", "mlcore.writer", "mlcore.sweep"
_INCOMPLETE, _PARENT = "mlcore.incomplete", "mlflow.parentRunId"
_STATUS = {"finished": "FINISHED", "failed": "FAILED", "unfinished": "KILLED"}
_REFUSAL_SECONDS = 5
"""A failure that takes longer means a store that does not answer, not a run that it refuses."""


@contextmanager
def open_mirror(root: Path) -> Iterator["Mirror"]:
    """Connect, and first settle whatever a command that died left marked as running."""
    writers = scratch_folder(root, "writers")
    with connect(root) as connection, claim(writers) as writer:
        mirror = Mirror(connection, root, writer.name)
        for dead in abandoned(writers):
            mirror.settle(dead.name)
        yield mirror
        mirror.finish()


class Mirror:
    def __init__(self, connection: Connection, root: Path, writer: str) -> None:
        self._connection, self._client = connection, connection.client
        self._root, self._writer = root, writer
        self._lock = FileLock(scratch_folder(root) / "logging")
        self._synced = scratch_folder(root, "synced")
        self._runs_of_day = cache(self._search_day)
        self._parents: dict[str, Run] = {}
        self._open: set[Path] = set()
        self._incomplete: dict[Path, Run] = {}
        self._is_down = False
        self.sent = 0
        self.refusals: list[str] = []

    def do(self, action: str, path: Path) -> None:
        """Call one of the methods below; what MLflow refuses costs no other run."""
        with self._alone(path):
            getattr(self, action)(path)

    def add(self, folder: Path) -> None:
        """Log a run that this command has just stored."""
        result = Result.read(folder)
        run, is_new = self._create(result, is_fresh=True)
        if is_new:
            self._fill(run, result)

    def ensure(self, folder: Path) -> None:
        """Log a run or a sweep unless MLflow has it; one that the user deleted there stays so."""
        run, is_new = self._known(folder.name), False
        if run is None:
            run, is_new = self._create(read(folder))
        is_incomplete = _INCOMPLETE in run.data.tags
        if is_sweep(folder):
            self._parents[folder.name] = run
            if is_new or is_incomplete:
                self._open.add(folder)
        elif is_new:
            self._fill(run, Result.read(folder))
        elif is_incomplete:
            self._incomplete[folder] = run

    def open(self, folder: Path) -> None:
        """Start the parent run of this command's sweep."""
        self._parents[folder.name], _ = self._create(Sweep.read(folder), is_fresh=True)
        self._open.add(folder)

    def close(self, folder: Path) -> None:
        if folder in self._open:
            self._open.remove(folder)
            # Read under the lock, so that a sync cannot put an older status over a newer one.
            with self._lock:
                self._fill(self._parents[folder.name], Sweep.read(folder))

    def attach(self, file: Path) -> None:
        """Add a file of a run's folder, such as its report, if MLflow has that run."""
        run = self._find(file.parent.name)
        if run and _is_active(run):
            self._connection.require_writable(run.info.artifact_uri)
            self._client.log_artifact(run.info.run_id, str(file))

    def finish(self) -> None:
        for folder in sorted(self._open):
            self.do("close", folder)
        # Last, because what MLflow refused once may hold everything up again.
        for folder, run in self._incomplete.items():
            with self._alone(folder):
                self._fill(run, Result.read(folder))

    def settle(self, writer: str) -> None:
        """Finish the runs that a dead writer had begun."""
        condition = f"tags.`{_WRITER}` = '{writer}' AND status = 'RUNNING'"
        for run in list(filter(_is_active, self._connection.search(condition))):
            folder = self._root / run.data.tags[_ID]
            self._client.set_tag(run.info.run_id, _INCOMPLETE, "its command was stopped")
            self._client.set_terminated(run.info.run_id, "KILLED")
            if is_id(run.data.tags[_ID]) and folder.is_dir():
                with self._alone(folder):
                    self._fill(self._client.get_run(run.info.run_id), read(folder))

    @contextmanager
    def _alone(self, path: Path) -> Iterator[None]:
        clock = time.monotonic()
        try:
            yield
        except Exception as error:
            if self._is_down or time.monotonic() - clock > _REFUSAL_SECONDS:
                raise
            self.refusals.append(f"{path.name}: {describe_problem(error, self._root)}")

    def _known(self, identity: str) -> Run | None:
        """As of the first question about its day, so another command may have added it since."""
        return self._runs_of_day(identity.partition("-")[0]).get(identity)

    def _search_day(self, day: str) -> dict[str, Run]:
        runs = self._connection.search(f"tags.`{_ID}` LIKE '{day}-%'")
        return {run.data.tags[_ID]: run for run in runs}

    def _find(self, identity: str) -> Run | None:
        return next(self._connection.search(f"tags.`{_ID}` = '{identity}'"), None)

    def _parent(self, sweep: str) -> Run | None:
        if sweep not in self._parents and is_sweep(self._root / sweep):
            self.do("ensure", self._root / sweep)
        parent = self._parents.get(sweep)
        return parent if parent and _is_active(parent) else None

    def _create(self, record: Result | Sweep, is_fresh: bool = False) -> tuple[Run, bool]:
        """The record's run, and whether it is new: of several commands, only one creates it."""
        tags = {_ID: record.id, _WRITER: self._writer, "mlflow.source.name": "mlcore"}
        if isinstance(record, Result):
            tags |= entities.tags(record)
        parent = self._parent(record.sweep) if isinstance(record, Result) and record.sweep else None
        if parent:
            tags |= {_PARENT: parent.info.run_id, _SWEEP: parent.data.tags[_ID]}
        # Only a sync can be ahead of a run's own command. It leaves a mark, which spares a search.
        mark = self._synced / record.id
        with self._lock:
            if (not is_fresh or mark.exists()) and (found := self._find(record.id)):
                return found, False
            if not is_fresh:
                mark.mkdir(exist_ok=True)
            experiment = parent.info.experiment_id if parent else self._connection.experiment
            name = entities.run_name(record)
            return self._client.create_run(experiment, _start(record), tags, name), True

    def _fill(self, run: Run, record: Result | Sweep) -> None:
        """Log all that the record holds. If part is refused, the run is marked for a later sync."""
        if not _is_active(run):
            return
        run_id, status = run.info.run_id, _STATUS[record.status]
        end = _start(record) + round(1000 * record.seconds) if isinstance(record, Result) else None
        try:
            self._connection.require_writable(run.info.artifact_uri)
            if isinstance(record, Result):
                self._log_result(run, record, end or 0)
            else:
                self._log_sweep(run, record)
        except Exception as error:
            self._is_down = True
            self._client.set_tag(run_id, _INCOMPLETE, describe_problem(error, self._root))
            self._client.set_terminated(run_id, status, end)
            self._is_down = False
            raise
        if _INCOMPLETE in run.data.tags:
            self._client.delete_tag(run_id, _INCOMPLETE)
        self._client.set_terminated(run_id, status, end)

    def _log_result(self, run: Run, result: Result, end: int) -> None:
        run_id = run.info.run_id
        self._client.log_batch(run_id, entities.metrics(result, end), entities.parameters(result))
        if result.data:
            self._client.log_inputs(run_id, [entities.dataset(result)])
        with _own_files(result) as folder:
            self._connection.upload(run, folder)
            if (folder / "model").is_dir():
                from mlcore.tracking.models import log_saved_model

                log_saved_model(self._connection, run, folder / "model")
        self.sent += 1

    def _log_sweep(self, run: Run, sweep: Sweep) -> None:
        if best := best_run(sweep.results()):
            tags = [RunTag("mlcore.best", entities.run_name(best))]
            self._client.log_batch(run.info.run_id, entities.best(best, _start(sweep)), tags=tags)
        if any(command_id(job["id"]) != sweep.id for job in sweep.jobs):
            self._runs_of_day.cache_clear()
        for job in sweep.jobs:
            if command_id(job["id"]) != sweep.id and (child := self._known(job["id"])):
                self._adopt(child, run, sweep.id)
        with _own_files(sweep) as folder:
            self._connection.upload(run, folder)

    def _adopt(self, child: Run, parent: Run, sweep: str) -> None:
        """A run has one parent, so a reused run goes to the latest sweep that has it."""
        is_beside = child.info.experiment_id == parent.info.experiment_id
        if is_beside and _is_active(child) and child.data.tags.get(_SWEEP, "") < sweep:
            tags = [RunTag(_PARENT, parent.info.run_id), RunTag(_SWEEP, sweep)]
            self._client.log_batch(child.info.run_id, tags=tags)


@contextmanager
def _own_files(record: Result | Sweep) -> Iterator[Path]:
    """A copy of the folder without hidden files, or links, which could lead to any private file."""

    def left_out(folder: str, names: list[str]) -> list[str]:
        return [name for name in names if name.startswith(".") or Path(folder, name).is_symlink()]

    assert record.dir is not None
    with tempfile.TemporaryDirectory() as scratch:
        yield shutil.copytree(record.dir, Path(scratch, "files"), ignore=left_out)


def _is_active(run: Run) -> bool:
    return bool(run.info.lifecycle_stage == "active")


def _start(record: Result | Sweep) -> int:
    return round(1000 * datetime.fromisoformat(record.started).timestamp())
