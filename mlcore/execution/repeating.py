"""Plan the jobs that repeat a stored run or sweep, perhaps with some values changed."""

import os
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from mlcore.components.registry import Registry
from mlcore.config.composition import Composer
from mlcore.config.keys import Owners, locate, owners_of
from mlcore.config.overrides import Override
from mlcore.config.planning import Job, Request, replan
from mlcore.config.settings import OPERATIONAL
from mlcore.config.trust import require_trusted_config
from mlcore.config.validation import check_config
from mlcore.data.in_memory import IN_MEMORY
from mlcore.errors import InputError
from mlcore.parameters.annotations import alternatives
from mlcore.parameters.parameter import KINDS
from mlcore.parameters.spelling import shell_words
from mlcore.storage.records import Config
from mlcore.storage.result import Result
from mlcore.storage.sweeps import Sweep


@dataclass(frozen=True)
class Repeat:
    stored: list[Result]
    jobs: list[Job]
    """One for each stored run."""
    request: Request
    should_reproduce: bool
    """Whether the changes, if any, only say where the files are and what to keep."""


def plan_repeat(
    record: Result | Sweep,
    overrides: Sequence[str],
    steering: Mapping[str, Any],
    registry: Registry,
) -> Repeat:
    """`steering` holds keys such as `runs_dir`, which a stored run has no say in."""
    stored = _repeatable_runs(record)
    steering = {"tracking": stored[0].config["tracking"], **steering}
    keys = [Override.parse(text).key for text in overrides]
    jobs, should_reproduce = [], True
    for run in stored:
        owners = _owners(run, registry)
        config = _still_declared(run.config, owners)
        if isinstance(record, Sweep):
            _refuse_varied(keys, run, owners)
        if not all(_is_harmless(key, owners) for key in keys):
            should_reproduce = False
            places = (locate(key, owners) for key in keys if key not in KINDS)
            sets_features = any(place and place.path[0] == "features" for place in places)
            # The stored step was chosen for the former model and data.
            if (chooser := run.features.get("chosen_by")) and not sets_features:
                config["features"] = {"name": chooser}
        if overrides:
            config = dict(replan(config, overrides, registry))
        checked = check_config(config | steering, registry)
        require_trusted_config(checked, registry)
        jobs.append(Job(checked, run.varied if isinstance(record, Sweep) else {}))
    if all(job.config["dataset"] == jobs[0].config["dataset"] for job in jobs):
        _require_files(record, jobs[0].config, keys, registry)
    return Repeat(stored, jobs, _request(record, overrides, registry), should_reproduce)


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


def _owners(run: Result, registry: Registry) -> Owners:
    try:
        return owners_of(run.config, registry)
    except InputError as error:
        raise InputError(
            f"{run.id} used a plugin that is not loaded, or an object passed from Python. Load the "
            f"plugin, or repeat the call in Python. {error}"
        ) from None


def _still_declared(config: Config, owners: Owners) -> dict[str, Any]:
    """The config without the keys that steer a command, or that a component has since lost."""
    kept = {key: value for key, value in config.items() if key not in OPERATIONAL}
    for kind in KINDS:
        declared = {"name", *owners[kind].settings}
        kept[kind] = {key: value for key, value in config[kind].items() if key in declared}
    return kept


def _refuse_varied(keys: Sequence[str], run: Result, owners: Owners) -> None:
    def place(key: str) -> object:
        return key if key in KINDS else locate(key, owners) or key

    varied = [place(key) for key in run.varied]
    for key in keys:
        if place(key) in varied:
            raise InputError(f"The sweep varies {key}. Start a new one, or rerun one of its runs.")


def _is_harmless(key: str, owners: Owners) -> bool:
    if key in (*OPERATIONAL, "save"):
        return True
    place = None if key in KINDS else locate(key, owners)
    return place is not None and Path in alternatives(place.annotation)


def _require_files(
    record: Result | Sweep, config: Config, given: Sequence[str], registry: Registry
) -> None:
    """A received run names its author's copy of the data."""
    dataset = config["dataset"]
    for name, setting in registry.get("dataset", dataset["name"]).settings.items():
        is_stored = {name, f"dataset.{name}"}.isdisjoint(given)
        is_path = Path in alternatives(setting.annotation) and dataset[name]
        if is_stored and is_path and not os.path.exists(dataset[name]):
            again = shell_words(["mlcore", "rerun", record.dir, f"{name}=YOUR_COPY"])
            raise InputError(f"The run read {dataset[name]}, which is not there. Try: {again}")


def _request(record: Result | Sweep, overrides: Sequence[str], registry: Registry) -> Request:
    """The jobs are given, so this composes nothing; its arguments only name the new sweep."""
    is_sweep = isinstance(record, Sweep)
    typed = map(
        Override.parse, [*record.arguments, *overrides] if isinstance(record, Sweep) else ()
    )
    latest = {override.key: override for override in typed if override.key not in OPERATIONAL}
    return Request(tuple(latest.values()), is_sweep, Composer(registry, ()), "basic", "mlcore", {})
