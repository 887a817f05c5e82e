"""The Python API: the command's arguments in, `Result`s out."""

import os
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import fields, replace
from itertools import chain
from pathlib import Path
from typing import Any

from mlcore.comparison import Benchmark, Comparison, compare_runs
from mlcore.comparison.gathering import Reference, gather
from mlcore.components.context import Context
from mlcore.components.discovery import load_plugins
from mlcore.config.composition import Composer
from mlcore.config.folders import config_folders, yaml_options
from mlcore.config.from_python import python_arguments
from mlcore.config.planning import plan, read_request
from mlcore.data.conversion import to_dataset
from mlcore.data.in_memory import register_data
from mlcore.data.loading import as_dataset
from mlcore.dataset import Schema
from mlcore.engine.folds import as_evaluation
from mlcore.errors import InputError, RunFailed, suggest
from mlcore.execution.reporting import may_be_logged, report_on
from mlcore.execution.running import run_jobs
from mlcore.parameters.parameter import KINDS, Kind
from mlcore.storage.result import Result
from mlcore.storage.store import RunStore
from mlcore.storage.sweeps import Sweep
from mlcore.tracking.sharing import mlflow_process
from mlcore.views.sweep_results import SweepResults


def run(*overrides: str, data: Any = None, **values: Any) -> Result:
    """Run one experiment: `run("model=knn", "k=4")`, or `run(model="knn", k=4)`.

    `data` replaces the dataset: an `(X, y)` pair, a `Dataset`, or a DataFrame, whose last column
    is the target unless `target` names another. A mistake raises `InputError`; any other failure
    is stored, then raised as `RunFailed`.
    """
    (result,) = _run(overrides, data, values, sweep=False)
    if result.status == "failed":
        raise RunFailed(f"{result.error} (the traceback is in {result.dir})")
    return result


def sweep(*overrides: str, data: Any = None, **values: Any) -> SweepResults:
    """Run a sweep: `sweep("model=knn,svm", "k=1,3")`, or `sweep(k=[1, 3])`.

    Results come in job order. A job that failed has `status == "failed"` and no metrics.
    """
    return SweepResults(_run(overrides, data, values, sweep=True))


def compare(
    *runs: Reference | Iterable[Reference],
    rank_by: str | None = None,
    runs_dir: str | os.PathLike[str] = "runs",
) -> Comparison | Benchmark:
    """Rank runs and test each against the best: `compare(results)`, or `compare(a, b)`.

    Takes results, ids of runs or sweeps in `runs_dir`, or lists of them; by default the latest
    sweep. Runs on several datasets or seeds give a `Benchmark`: a row for each, and mean ranks.
    """
    lists = ([item] if isinstance(item, Result | str | os.PathLike) else item for item in runs)
    references = [*chain.from_iterable(lists)] if runs else None
    return compare_runs(gather(references, RunStore.at(runs_dir)), rank_by)


def report(
    run: Result | Sequence[Result] | str | os.PathLike[str] | None = None,
    *,
    data: Any = None,
    x_range: Sequence[float] | None = None,
    runs_dir: str | os.PathLike[str] = "runs",
) -> Path:
    """Write report.html, log it to MLflow if the run was, and return its path.

    Takes what `run` or `sweep` returned, or an id in `runs_dir`; by default the latest. A run on
    data from Python needs the same `data` again for the parts that show rows. `x_range` is
    from where to where a fitted line is drawn.
    """
    store, plugins = RunStore.at(runs_dir), load_plugins()
    if isinstance(run, Result):
        record: Result | Sweep = run
    elif isinstance(run, str | os.PathLike | None):
        record = store.find(run)
    else:
        record = _sweep_of(run)
    if data is not None:
        register_data(data, plugins.registry)
    with mlflow_process(may_be_logged(record)) as mlflow:
        return report_on(record, plugins, mlflow, x_range)


def _sweep_of(results: Sequence[Result]) -> Sweep:
    """The latest sweep with just these runs; after `resume=true` they name earlier ones."""
    ids = {result.id for result in results}
    folders = {result.dir.parent for result in results if result.dir}
    for store in map(RunStore, folders):
        for sweep in store.sweeps():
            if {job["id"] for job in sweep.jobs} == ids:
                return sweep
    raise InputError("A report is of one run or one whole sweep; mlcore.compare takes any runs.")


def _run(texts: Sequence[str], data: Any, values: Mapping[str, Any], sweep: bool) -> list[Result]:
    plugins = load_plugins()
    arguments = python_arguments(texts, data, values, plugins.registry)
    request = read_request(arguments, plugins.registry, sweep)
    jobs = plan(request)
    if len(jobs) > 1 and not sweep:
        raise InputError(f"This preset is a sweep of {len(jobs)} jobs; call mlcore.sweep.")
    return run_jobs(request, jobs, plugins).results


def component(
    kind: Kind, name: str, /, *, seed: int = 0, data: Any = None, **parameters: Any
) -> Any:
    """Build one component: `component("model", "knn", k=4)` is a scikit-learn estimator.

    A feature step is a transformer, a dataset a `Dataset`, and an evaluator, given `data`, an
    `Evaluation`. What a component would learn from the dataset comes from `data`, or from
    keywords named after the fields of `Schema`, such as `task="regression"`.
    """
    if kind not in KINDS:
        raise InputError(f"{kind!r} is no kind of component. {suggest(kind, KINDS)}")
    registry = load_plugins().registry
    folders, choice = config_folders(), {"name": name}
    if name in yaml_options(kind, folders):
        choice = Composer(registry, folders).compose({kind: name}).config[kind]
    found = registry.get(kind, choice["name"])
    described = {
        field.name: parameters.pop(field.name)
        for field in fields(Schema)
        if field.name in parameters and field.name not in found.settings
    }
    data = None if data is None else to_dataset(data)
    schema = data.schema if data else Schema(task=found.traits.tasks[0])
    if "data" in found.arguments and data is None:
        raise InputError(f"{kind} {name} needs rows to work on: pass data=(X, y).")
    context = Context(registry, seed, replace(schema, **described))
    built = context.build(kind, choice | parameters, data)
    if kind == "dataset":
        return as_dataset(built, context)
    return as_evaluation(built) if kind == "evaluator" else built
