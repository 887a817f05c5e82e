"""The MLflow store of a runs folder: which experiment to log to, and what is already there."""

import os
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cached_property, partial
from itertools import count
from pathlib import Path
from typing import Any

from mlflow import MlflowClient
from mlflow.entities import Run, ViewType
from mlflow.exceptions import MlflowException
from mlflow.store.artifact.artifact_repository_registry import get_artifact_repository
from mlflow.store.tracking.sqlalchemy_store import SqlAlchemyStore
from mlflow.utils.file_utils import local_file_uri_to_path

from mlcore.errors import InputError
from mlcore.tracking.database import (
    artifact_uri,
    keep_journal,
    open_database,
    require_current_schema,
)
from mlcore.tracking.environment import server_uri

_EXPERIMENTS_A_SEARCH = 100


@contextmanager
def connect(root: Path) -> Iterator["Connection"]:
    if server := server_uri():
        require_current_schema(server)
    client = MlflowClient(server or open_database(root))
    store = client._tracking_client.store
    if not server:
        keep_journal(store.engine)
    try:
        yield Connection(client, None if server else root)
    finally:
        # A pooled connection would go on writing to a database that has since been deleted.
        if isinstance(store, SqlAlchemyStore):
            store.engine.dispose()


class Connection:
    def __init__(self, client: MlflowClient, root: Path | None) -> None:
        """`root` is the runs folder, if that is where the database is."""
        self.client, self._root = client, root

    @cached_property
    def experiment(self) -> str:
        """The id for new runs. A name that cannot be used gets the next free number added."""
        if chosen := os.environ.get("MLFLOW_EXPERIMENT_ID"):
            return chosen
        base = os.environ.get("MLFLOW_EXPERIMENT_NAME") or "mlcore"
        names = (f"{base}-{number}" if number > 1 else base for number in count(1))
        usable = (
            found.experiment_id
            for found in map(self._get_or_create, names)
            if found.lifecycle_stage == "active" and self._may_write(found.artifact_location)
        )
        return str(next(usable))

    def search(self, condition: str) -> Iterator[Run]:
        """In every experiment, and among deleted runs too."""
        experiments = _pages(partial(self.client.search_experiments, ViewType.ALL))
        ids = [experiment.experiment_id for experiment in experiments]
        for start in range(0, len(ids), _EXPERIMENTS_A_SEARCH):
            some = ids[start : start + _EXPERIMENTS_A_SEARCH]
            yield from _pages(partial(self.client.search_runs, some, condition, ViewType.ALL))

    def upload(self, run: Run, folder: Path) -> None:
        """As `log_artifacts`, which would first read the whole run back to learn its location."""
        store = get_artifact_repository(run.info.artifact_uri, self.client.tracking_uri)
        store.log_artifacts(str(folder))

    def require_writable(self, location: str) -> None:
        if not self._may_write(location):
            raise InputError(f"the database puts files at {location}, outside {self._root}")

    def _may_write(self, location: str) -> bool:
        """The database in a runs folder may be a stranger's, so it cannot send files elsewhere."""
        if self._root is None:
            return True
        folder = Path(local_file_uri_to_path(location)).resolve()
        return location.startswith("file:") and folder.is_relative_to(self._root.resolve())

    def _get_or_create(self, name: str) -> Any:
        if found := self.client.get_experiment_by_name(name):
            return found
        location = f"{artifact_uri(self._root)}/runs" if self._root else None
        if location:
            self.require_writable(location)
        try:
            tags = {"mlflow.experimentKind": "custom_model_development"}
            return self.client.get_experiment(self.client.create_experiment(name, location, tags))
        except MlflowException:
            # Another command may have created it a moment ago.
            if found := self.client.get_experiment_by_name(name):
                return found
            raise


def _pages(search: Callable[..., Any]) -> Iterator[Any]:
    page = search()
    yield from page
    while page.token:
        page = search(page_token=page.token)
        yield from page
