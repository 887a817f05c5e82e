"""The embedded SQLite store in a runs folder: created safely, and still right after a move."""

import os
import sqlite3
from contextlib import closing
from pathlib import Path
from urllib.parse import quote

from filelock import FileLock

_FILE = "mlflow.db"
_ARTIFACTS = "mlartifacts"
_LOCK_SECONDS = 10
_LOCATIONS = {
    "experiments": "artifact_location",
    "runs": "artifact_uri",
    "logged_models": "artifact_location",
}


def server_uri() -> str | None:
    return os.environ.get("MLFLOW_TRACKING_URI") or None


def artifact_uri(root: Path) -> str:
    return (root / _ARTIFACTS).as_uri()


def database_uri(root: Path) -> str:
    return _uri(root / _FILE)


def open_database(root: Path) -> str:
    """Return the URI of the folder's store, creating it if need be."""
    database, scratch = root / _FILE, root / ".mlflow"
    if not database.exists():
        scratch.mkdir(parents=True, exist_ok=True)
        with FileLock(scratch / "creating"):
            if not database.exists():
                _create(database, scratch / "draft.db")
    _follow_move(database, artifact_uri(root))
    return _uri(database)


def latest_experiment(root: Path) -> int:
    """The id of the experiment with the newest run."""
    query = (
        "SELECT experiment_id FROM runs WHERE lifecycle_stage = 'active' ORDER BY start_time DESC"
    )
    with closing(sqlite3.connect(root / _FILE, _LOCK_SECONDS)) as connection:
        (experiment,) = connection.execute(query).fetchone() or (0,)
    return int(experiment)


def _uri(database: Path) -> str:
    # Unquoted, a `?` or `%20` in the path would silently name another file.
    return f"sqlite:///{quote(database.as_posix(), safe='/:')}"


def _create(database: Path, draft: Path) -> None:
    """Build aside and rename: MLflow's migrations survive neither a rival nor an interruption."""
    from mlflow.store.tracking.sqlalchemy_store import SqlAlchemyStore

    for leftover in draft.parent.glob(f"{draft.name}*"):
        leftover.unlink()
    SqlAlchemyStore(_uri(draft), artifact_uri(database.parent)).engine.dispose()
    draft.replace(database)


def _follow_move(database: Path, here: str) -> None:
    """MLflow stores artifact locations as absolute, so after a move they name the old place."""
    with closing(sqlite3.connect(database, _LOCK_SECONDS)) as connection, connection:
        # Taking the write lock now finds a locked store far sooner than MLflow's retries do.
        connection.execute("BEGIN IMMEDIATE")
        query = "SELECT artifact_location FROM experiments WHERE experiment_id = 0"
        (default,) = connection.execute(query).fetchone()
        before = default.removesuffix("/0")
        if before == here or not before.endswith(_ARTIFACTS):
            return
        for table, column in _LOCATIONS.items():
            connection.execute(
                f"UPDATE {table} SET {column} = :here || substr({column}, length(:before) + 1) "
                f"WHERE substr({column}, 1, length(:before) + 1) = :before || '/'",
                {"here": here, "before": before},
            )
