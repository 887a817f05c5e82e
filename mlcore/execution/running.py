"""Carry out a request from plan to stored results."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from mlcore.components.discovery import Plugins
from mlcore.config.planning import Job, Request
from mlcore.engine.outcome import Outcome, now
from mlcore.errors import InputError
from mlcore.execution.recording import Recorder
from mlcore.execution.reporting import report_on
from mlcore.execution.scheduling import Schedule
from mlcore.execution.serial import run_serially
from mlcore.execution.writing import RunWriter, require_writable
from mlcore.storage.ids import job_id, new_id
from mlcore.storage.records import Config
from mlcore.storage.result import Result
from mlcore.storage.store import RunStore
from mlcore.storage.sweeps import Sweep
from mlcore.system.progress import progress
from mlcore.system.terminal import tell
from mlcore.tracking.process import MlflowProcess
from mlcore.tracking.sharing import mlflow_process


@dataclass(frozen=True)
class StoredJobs:
    results: list[Result]
    sweep: Sweep | None
    resumed: int
    """How many of the results an earlier command computed."""


def run_jobs(
    request: Request,
    jobs: Sequence[Job],
    plugins: Plugins,
    show: Callable[[StoredJobs], None] = lambda done: None,
) -> StoredJobs:
    """Run, store and log the jobs. A lone run's `InputError` is raised, and nothing is stored.

    `show` gets the results as soon as they are stored, before the report and the wait for MLflow.
    """
    options = jobs[0].config
    with mlflow_process(options["tracking"] == "mlflow") as mlflow:
        done = _store_jobs(request, jobs, plugins, mlflow)
        try:
            show(done)
        finally:
            if options["report"] and any(result.status == "finished" for result in done.results):
                tell(f"Report: {report_on(done.sweep or done.results[0], plugins, mlflow)}")
    return done


def _store_jobs(
    request: Request, jobs: Sequence[Job], plugins: Plugins, mlflow: MlflowProcess | None
) -> StoredJobs:
    options = jobs[0].config
    _check_options(request, options)
    root = Path(options["runs_dir"])
    require_writable(root)
    identity = new_id()
    sweep = None
    if request.is_sweep:
        sweep = Sweep(
            identity, root / identity, now(), request.arguments, given_name=options["name"]
        )
    with RunWriter(root) as writer:
        recorder = Recorder(writer, mlflow, plugins.hooks, sweep)
        try:
            for job, outcome in _outcomes(request, jobs, identity, sweep, recorder.begin):
                if not sweep and outcome.result.error and not outcome.traceback:
                    raise InputError(outcome.result.error)
                recorder.add(job, outcome)
        except BaseException:
            with suppress(OSError):
                recorder.end(complete=False)
            raise
        results = recorder.end(complete=True)
    resumed = sum(job != result.id for job, result in recorder.results.items())
    return StoredJobs(results, sweep, resumed)


def _check_options(request: Request, options: Config) -> None:
    ways = {
        "jobs": options["jobs"] > 1,
        "cluster": options["cluster"],
        "Hydra's launchers and sweepers": request.launcher != "basic" or request.is_search,
    }
    chosen = [way for way, is_chosen in ways.items() if is_chosen]
    if len(chosen) > 1:
        raise InputError(f"{' and '.join(chosen)} each decide where jobs run. Choose one.")
    if not request.is_sweep and (request.launcher != "basic" or request.is_search):
        raise InputError("Hydra's launchers and sweepers run sweeps. Add -m.")
    if request.is_search and options["resume"]:
        raise InputError(
            f"resume=true needs a fixed grid; hydra/sweeper={request.sweeper} has none."
        )


def _outcomes(
    request: Request,
    jobs: Sequence[Job],
    identity: str,
    sweep: Sweep | None,
    begin: Callable[[], None],
) -> Iterator[tuple[str, Outcome]]:
    """Each job's id with its outcome, in the order of finishing."""
    if sweep and request.is_search:
        from mlcore.execution.searching import run_search

        begin()
        yield from ((outcome.result.id, outcome) for outcome in run_search(request, sweep, jobs[0]))
        return
    options, registry = jobs[0].config, request.composer.registry
    pending = [
        Result(
            job_id(identity, number) if sweep else identity,
            config=job.config,
            sweep=identity if sweep else None,
            varied=job.varied,
            notes=list(job.notes),
        )
        for number, job in enumerate(jobs)
    ]
    finished = RunStore(Path(options["runs_dir"])).finished_by_key() if options["resume"] else {}
    schedule = Schedule(pending, registry, finished)
    if sweep:
        sweep.jobs = [{"id": job.id, "varied": job.varied} for job in pending]
    if sweep and request.launcher != "basic":
        from mlcore.execution.launching import run_with_launcher

        begin()
        computed = run_with_launcher(schedule, request, sweep)
    elif options["cluster"]:
        from mlcore.execution.cluster import run_on_cluster

        computed = run_on_cluster(schedule, registry, options["cluster"])
    elif (workers := min(options["jobs"], len(schedule))) > 1:
        from mlcore.execution.processes import run_in_processes

        computed = run_in_processes(schedule, registry, workers)
    else:
        computed = run_serially(schedule, registry)
    merged = schedule.merged_with(computed)
    yield from progress(merged, "Jobs", len(jobs)) if len(jobs) > 1 else merged
