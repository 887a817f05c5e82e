"""Write a stored run's report, and add it to that run in MLflow."""

from collections.abc import Sequence
from pathlib import Path

from mlcore.components.discovery import Plugins
from mlcore.storage.result import Result
from mlcore.storage.sweeps import Sweep, is_tracked
from mlcore.tracking.environment import server_uri
from mlcore.tracking.places import database_file
from mlcore.tracking.process import MlflowProcess


def may_be_logged(record: Result | Sweep) -> bool:
    """Whether to ask MLflow for the run. A received folder must not get a database beside it."""
    if record.dir is None or record.dir.name != record.id:
        return False
    return bool(server_uri() or database_file(record.dir.parent).exists()) and is_tracked(record)


def report_on(
    record: Result | Sweep,
    plugins: Plugins,
    mlflow: MlflowProcess | None,
    x_range: Sequence[float] | None = None,
) -> Path:
    from mlcore.views.report.writing import write_report

    page = write_report(record, plugins, x_range)
    if mlflow:
        mlflow.send("attach", page)
    return page
