"""MLflow's database: our own in a runs folder, or one that the user names.

Opening an older database makes MLflow migrate it, after which its owner's MLflow refuses it. So
we look first, and migrate only the one that we created.
"""

import sqlite3
from contextlib import closing
from functools import cache
from pathlib import Path

import sqlalchemy
from filelock import FileLock

from mlcore.errors import InputError
from mlcore.storage.files import rename, require_inside
from mlcore.tracking.places import artifacts_folder, database_file, scratch_folder

_WAIT_SECONDS = 10
_CONNECT_TIMEOUTS = {
    "postgresql": "connect_timeout",
    "mysql": "connect_timeout",
    "mssql": "timeout",
}
_LOCATIONS = {
    "experiments": "artifact_location",
    "runs": "artifact_uri",
    "logged_models": "artifact_location",
}


def artifact_uri(root: Path) -> str:
    return artifacts_folder(root).as_uri()


def database_uri(root: Path) -> str:
    return _uri(database_file(root))


def open_database(root: Path) -> str:
    """Return the URI of the folder's store, creating or migrating it if need be."""
    database, scratch = require_inside(root, database_file(root)), scratch_folder(root)
    with FileLock(scratch / "creating"):
        if not (database.exists() and database.stat().st_size):
            rename(_draft(root), database)
        location = _default_location(database)
        is_ours = location.endswith(f"/{artifacts_folder(root).name}")
        if is_ours and _is_older(_uri(database)):
            _copy(_draft(root, database), database)
    require_current_schema(_uri(database))
    if is_ours and location != artifact_uri(root):
        _follow_move(database, location, artifact_uri(root))
    return _uri(database)


def require_current_schema(uri: str) -> None:
    """Refuse a database that MLflow would migrate, and one that does not answer."""
    from mlflow.store.db.db_types import DATABASE_ENGINES

    if uri.partition(":")[0].partition("+")[0] in DATABASE_ENGINES and _is_older(uri):
        raise InputError(
            "the database is of an older MLflow, and migrating it would lock that version out. Log "
            "through its owner's server instead, or agree to run `mlflow db upgrade` on it"
        )


def keep_journal(engine: sqlalchemy.Engine) -> None:
    """Emptying the journal after each commit is as safe as deleting it, and quicker."""
    sqlalchemy.event.listen(engine, "connect", _truncate_journal)
    engine.dispose()


def _truncate_journal(connection: sqlite3.Connection, _: object) -> None:
    # Someone who chose write-ahead logging for this file keeps it.
    if connection.execute("PRAGMA journal_mode").fetchone() == ("delete",):
        connection.execute("PRAGMA journal_mode = TRUNCATE")


def latest_experiment(root: Path) -> int:
    """The id of the experiment with the newest run."""
    query = (
        "SELECT experiment_id FROM runs WHERE lifecycle_stage = 'active' ORDER BY start_time DESC"
    )
    with _connect(database_file(root)) as connection:
        (experiment,) = connection.execute(query).fetchone() or (0,)
    return int(experiment)


def _uri(database: Path) -> str:
    # Spelled by SQLAlchemy, which decodes a percent-encoded path only from version 2.1.
    uri = sqlalchemy.URL.create("sqlite", database=database.as_posix()).render_as_string()
    if sqlalchemy.make_url(uri).database != database.as_posix():
        raise InputError(
            f"SQLAlchemy {sqlalchemy.__version__} cannot open a database in {database.parent}. "
            "Take the ? out of that folder's name, or run pip install -U sqlalchemy"
        )
    return uri


def _connect(database: Path) -> "closing[sqlite3.Connection]":
    return closing(sqlite3.connect(database, _WAIT_SECONDS))


def _is_older(uri: str) -> bool:
    """One attempt to connect, where MLflow would go on trying for 100 seconds."""
    from mlflow.store.db import utils

    url = sqlalchemy.make_url(uri)
    if url.get_backend_name() == "sqlite" and not Path(url.database or "").is_file():
        return False
    timeout = _CONNECT_TIMEOUTS.get(url.get_backend_name())
    arguments = {timeout: _WAIT_SECONDS} if timeout else {}
    engine = sqlalchemy.create_engine(url, poolclass=sqlalchemy.NullPool, connect_args=arguments)
    if "experiments" not in sqlalchemy.inspect(engine).get_table_names():
        return False
    version = utils._get_schema_version(engine)
    if version not in (None, *_revisions()):
        raise InputError("the database is of a later MLflow. Upgrade yours: pip install -U mlflow")
    return bool(version != _revisions()[0])


@cache
def _revisions() -> list[str]:
    """Of MLflow's schema, newest first. Finding them imports every one of its migrations."""
    from alembic.script import ScriptDirectory
    from mlflow.store.db import utils

    migrations = ScriptDirectory.from_config(utils._get_alembic_config(""))
    return [migration.revision for migration in migrations.walk_revisions()]


def _draft(root: Path, older: Path | None = None) -> Path:
    """A current database, built aside: MLflow's migrations do not survive an interruption."""
    from mlflow.store.db import utils
    from mlflow.store.tracking.sqlalchemy_store import SqlAlchemyStore

    draft = scratch_folder(root) / "draft.db"
    for leftover in draft.parent.glob(f"{draft.name}*"):
        leftover.unlink()
    engine = sqlalchemy.create_engine(_uri(draft), poolclass=sqlalchemy.NullPool)
    if older:
        _copy(older, draft)
    utils._initialize_tables(engine)
    if not older:
        SqlAlchemyStore(_uri(draft), artifact_uri(root)).engine.dispose()
    return draft


def _copy(source: Path, target: Path) -> None:
    """In one transaction, so that whoever has the target open sees all of it or none."""
    with _connect(source) as origin, _connect(target) as copy:
        origin.backup(copy)


def _default_location(database: Path) -> str:
    """Where the database was told to keep artifacts when it was created."""
    with _connect(database) as connection, connection:
        # Taking the write lock now finds a locked store far sooner than MLflow's retries do.
        connection.execute("BEGIN IMMEDIATE")
        query = "SELECT artifact_location FROM experiments WHERE experiment_id = 0"
        (default,) = connection.execute(query).fetchone() or ("",)
    return str(default).removesuffix("/0")


def _follow_move(database: Path, before: str, here: str) -> None:
    """MLflow stores artifact locations as absolute, so after a move they name the old place."""
    with _connect(database) as connection, connection:
        for table, column in _LOCATIONS.items():
            connection.execute(
                f"UPDATE {table} SET {column} = :here || substr({column}, length(:before) + 1) "
                f"WHERE substr({column}, 1, length(:before) + 1) = :before || '/'",
                {"here": here, "before": before},
            )
