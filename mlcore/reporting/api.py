"""Write the report of a stored run or sweep."""

import os
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from mlcore.errors import InputError
from mlcore.memory import python_arguments
from mlcore.plugins import load_plugins
from mlcore.registry import Registry
from mlcore.reporting.run_page import run_page
from mlcore.reporting.sweep_page import sweep_page
from mlcore.result import Result
from mlcore.storage.files import replace_text
from mlcore.storage.store import RunStore
from mlcore.storage.sweeps import Sweep
from mlcore.tracking.sharing import shared_courier


def report(
    run: Result | Sequence[Result] | str | os.PathLike[str] | None = None,
    *,
    data: Any = None,
    runs_dir: str | os.PathLike[str] = "runs",
) -> Path:
    """Write report.html, log it to MLflow if the run was, and return its path.

    Takes what `run` or `sweep` returned, or an id in `runs_dir`; by default the latest. A run on
    data from Python needs the same `data` again for the parts that show rows.
    """
    store, registry = RunStore.at(runs_dir), load_plugins().registry
    if isinstance(run, Result):
        record: Result | Sweep = run
    elif isinstance(run, str | os.PathLike | None):
        record = store.find(run)
    else:
        record = _sweep_of(run)
    python_arguments((), data, {}, registry)
    with shared_courier(is_tracked(record)) as courier:
        page = write_report(record, registry)
        if courier:
            courier.send("attach", page)
            courier.finish()
    return page


def write_report(record: Result | Sweep, registry: Registry) -> Path:
    from mlcore.pages.rendering import as_html

    assert record.dir is not None
    page = sweep_page(record, registry) if isinstance(record, Sweep) else run_page(record, registry)
    path = record.dir / "report.html"
    replace_text(path, as_html(page))
    return path


def is_tracked(record: Result | Sweep) -> bool:
    if isinstance(record, Result):
        return bool(record.config["tracking"] == "mlflow")
    # A resumed sweep's runs may have been made under another setting than its own.
    if "tracking=none" in record.arguments:
        return False
    return any(map(is_tracked, record.results()))


def _sweep_of(results: Sequence[Result]) -> Sweep:
    """The latest sweep with just these runs; after `resume=true` they name earlier ones."""
    ids = {result.id for result in results}
    folders = {result.dir.parent for result in results if result.dir}
    for store in map(RunStore, folders):
        for sweep in store.sweeps():
            if {job["id"] for job in sweep.jobs} == ids:
                return sweep
    raise InputError("A report is of one run or one whole sweep; mlcore.compare takes any runs.")
