import json
from typing import Annotated, Any, Literal

from mlcore.commands.arguments import RUNS, Output, RunsDir
from mlcore.commands.jobs import run_and_show
from mlcore.commands.loading import plugins_for_command
from mlcore.comparison.reproduction import check_reproduction
from mlcore.components.registry import Registry
from mlcore.config.composition import Composer
from mlcore.config.overrides import Override
from mlcore.config.planning import Job, Request
from mlcore.config.settings import OPERATIONAL
from mlcore.config.trust import require_trusted_config
from mlcore.config.validation import check_config
from mlcore.data.in_memory import IN_MEMORY
from mlcore.errors import InputError
from mlcore.execution.running import StoredJobs
from mlcore.parameters.parameter import KINDS, Parameter
from mlcore.storage.records import Config
from mlcore.storage.result import Result
from mlcore.storage.store import RunStore
from mlcore.storage.sweeps import Sweep
from mlcore.system.terminal import show
from mlcore.views.reproduction import describe_reproductions


def command(
    id: str,
    /,
    *,
    runs_dir: RunsDir = RUNS,
    tracking: Annotated[Literal["mlflow", "none"] | None, "by default as in the stored run"] = None,
    jobs: Annotated[int, Parameter("local worker processes", minimum=1)] = 1,
    output: Output = "text",
) -> int:
    """Repeat a run or a sweep from its stored config, and say whether the predictions reproduce.

    The repeat is stored as a new run. The exit status is 0 if it reproduces, else 1.
    """
    record = RunStore(runs_dir).find(id)
    stored = _repeatable_runs(record)
    plugins = plugins_for_command()
    registry = plugins.registry
    tracking = tracking or stored[0].config["tracking"]
    steering = {"runs_dir": runs_dir, "tracking": tracking, "jobs": jobs}
    planned = [
        Job(check_config(_still_declared(run.config, registry) | steering, registry), run.varied)
        for run in stored
    ]

    def compare(done: StoredJobs) -> int:
        checked = list(map(check_reproduction, stored, done.results))
        if output == "json":
            print("\n".join(json.dumps(item.to_dict()) for item in checked))
        else:
            repeat = done.sweep or done.results[0]
            show(describe_reproductions(record.id, repeat.id, checked))
        return int(any(item.difference for item in checked))

    for job in planned:
        require_trusted_config(job.config, registry)
    return run_and_show(_request(record, registry), planned, plugins, compare)


def _repeatable_runs(record: Result | Sweep) -> list[Result]:
    runs = record.results() if isinstance(record, Sweep) else [record]
    if not runs:
        raise InputError(f"The sweep {record.id} stored no run, so there is nothing to repeat.")
    if runs[0].config["dataset"]["name"] == IN_MEMORY:
        raise InputError(
            f"{record.id} cannot be rerun: its data was passed from Python and is not stored. "
            "Repeat the call there, or save the data as a file and use dataset=table."
        )
    return runs


def _still_declared(config: Config, registry: Registry) -> dict[str, Any]:
    """The config without the keys that steer a command, or that a component has since lost."""
    kept = {key: value for key, value in config.items() if key not in OPERATIONAL}
    for kind in KINDS:
        declared = {"name", *registry.get(kind, config[kind]["name"]).settings}
        kept[kind] = {key: value for key, value in config[kind].items() if key in declared}
    return kept


def _request(record: Result | Sweep, registry: Registry) -> Request:
    """The jobs are given, so this composes nothing; its arguments only name the new sweep."""
    is_sweep = isinstance(record, Sweep)
    typed = map(Override.parse, record.arguments if isinstance(record, Sweep) else ())
    overrides = tuple(override for override in typed if override.key not in OPERATIONAL)
    return Request(overrides, is_sweep, Composer(registry, ()), "basic", "mlcore", {})
