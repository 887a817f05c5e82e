"""`hydra/sweeper=optuna` and its like: the sweeper proposes values, and each proposal is a job."""

import math
from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from typing import Any

from hydra.core.hydra_config import HydraConfig
from omegaconf import DictConfig, OmegaConf

from mlcore.components.registry import Registry
from mlcore.config.folders import GROUPS
from mlcore.config.keys import locate, owners_of
from mlcore.config.overrides import Override
from mlcore.config.planning import Job, Request, plan_jobs
from mlcore.engine.outcome import Outcome, failure
from mlcore.errors import InputError
from mlcore.execution.launching import hydra_sweep
from mlcore.execution.remote import pack, unpack
from mlcore.execution.scheduling import Schedule
from mlcore.execution.serial import run_serially
from mlcore.execution.writing import RunWriter
from mlcore.storage.ids import job_id
from mlcore.storage.result import Result
from mlcore.storage.store import RunStore
from mlcore.storage.sweeps import Sweep


def run_search(request: Request, sweep: Sweep, fallback: Job) -> Iterator[Outcome]:
    searched = {o.key: o.value for o in request.overrides if o.is_sweep}
    if "rank_by" in searched:
        raise InputError("A search needs one rank_by, since that is what it optimises.")
    lower_is_better = _lower_is_better(fallback, request.composer.registry)
    fixed = tuple(o for o in request.overrides if o.key not in searched)
    composer = replace(request.composer, registry=Registry())
    template = replace(request, overrides=fixed, composer=composer, is_sweep=False)
    task = partial(
        _run_trial, template, pack(request.composer.registry), sweep, list(searched), fallback
    )
    # Flat names under a key of their own, since Hydra knows nothing of bare parameters.
    space = [f"+trial.{_flat(key)}={text}" for key, text in searched.items()]
    hydra_sweep(request, sweep, task, space, fallback.config["seed"], lower_is_better)
    for record in RunStore(sweep.dir.parent).records(f"{sweep.id}-"):
        if isinstance(record, Result):
            yield Outcome(record)


def _lower_is_better(job: Job, registry: Registry) -> bool:
    """`auto` is no metric's name, and only ever chooses one for which higher is better."""
    metrics = registry.components("metric")
    return any(m.name == job.config["rank_by"] and m.traits.lower_is_better for m in metrics)


def _flat(key: str) -> str:
    return key.replace(".", "__")


def _run_trial(
    template: Request,
    packed: bytes,
    sweep: Sweep,
    keys: list[str],
    fallback: Job,
    config: DictConfig,
) -> float:
    registry = unpack(packed)
    proposed: Any = OmegaConf.to_container(config.trial) if keys else {}
    varied = {key: proposed[_flat(key)] for key in keys}
    run_id = job_id(sweep.id, HydraConfig.get().job.num)
    job = Result(run_id, config=fallback.config, sweep=sweep.id, varied=varied)
    # Optional, because a proposal may pair `k` with a model that has none.
    overrides = [replace(Override.of(key, value), optional=True) for key, value in varied.items()]
    request = replace(
        template,
        overrides=(*(replace(o, optional=True) for o in template.overrides), *overrides),
        composer=replace(template.composer, registry=registry),
    )
    try:
        (planned,) = plan_jobs(request)
        owners = owners_of(planned.config, registry)
        used = {k: v for k, v in varied.items() if k in GROUPS or locate(k, owners)}
        job = replace(job, config=planned.config, varied=used)
        schedule = Schedule([job], registry, {})
        ((_, outcome),) = schedule.merged_with(run_serially(schedule, registry))
    except InputError as error:
        outcome = failure(job, error)
    with RunWriter(sweep.dir.parent) as writer:
        score = writer.add_run(outcome).score
    worst = math.inf if _lower_is_better(fallback, registry) else -math.inf
    return worst if score is None else score
