"""`hydra/launcher=...`: compute batches with one of Hydra's launchers.

A launcher returns nothing until all its jobs are done, so each job stores its own results.
"""

from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial
from pathlib import Path
from typing import Any

from hydra._internal.callbacks import Callbacks
from hydra.core.plugins import Plugins
from hydra.errors import HydraException
from hydra.types import HydraContext
from omegaconf import DictConfig, OmegaConf

from mlcore.config.interpolation import protect
from mlcore.config.planning import Request
from mlcore.engine.outcome import Outcome, failure
from mlcore.errors import InputError
from mlcore.execution.remote import pack, run_remotely
from mlcore.execution.scheduling import Batch
from mlcore.execution.writing import RunWriter
from mlcore.parameters.spelling import quoted
from mlcore.storage.result import Result
from mlcore.storage.sweeps import Sweep


def run_with_launcher(
    batches: Iterable[Batch], request: Request, sweep: Sweep
) -> Iterator[Outcome]:
    planned, root = list(batches), sweep.dir.parent
    if not planned:
        return
    task = partial(
        _run_and_store, planned, pack(request.composer.registry.without("dataset")), root
    )
    returns = hydra_sweep(request, sweep, task, [f"+batch={n}" for n in range(len(planned))])
    for batch, returned in zip(planned, returns, strict=True):
        for job in batch.jobs:
            try:
                if not (root / job.id).is_dir():
                    _ = returned.return_value  # Raises what stopped the batch.
                outcome = Outcome(Result.read(root / job.id))
            except Exception as error:
                outcome = failure(job, error)
            yield outcome


def _run_and_store(batches: list[Batch], packed: bytes, root: Path, config: DictConfig) -> None:
    batch = batches[config.batch]
    with RunWriter(root) as writer:
        for outcome in run_remotely(batch.jobs, batch.data, packed):
            writer.add_run(outcome)


def hydra_sweep(
    request: Request,
    sweep: Sweep,
    task: Callable[[DictConfig], Any],
    arguments: Sequence[str],
    seed: int = 0,
    lower_is_better: bool = False,
) -> Any:
    """Hydra's multirun, with its own files kept in the sweep's folder."""
    folder = quoted(protect(str(sweep.dir / "hydra")))
    with request.composer.hydra() as loader:
        extra = [f"hydra.sweep.dir={folder}", "hydra.sweep.subdir=''"]
        config = request.composer.load(loader, request.preset, extra)
        settings = config.hydra.sweeper
        if "params" in settings:
            # They are already among the request's overrides.
            settings.params = None
        if "direction" in settings:
            settings.direction = "minimize" if lower_is_better else "maximize"
        if OmegaConf.select(settings, "sampler.seed", default=0) is None:
            settings.sampler.seed = seed
        context = HydraContext(config_loader=loader, callbacks=Callbacks(config))
        try:
            sweeper = Plugins.instance().instantiate_sweeper(
                hydra_context=context, task_function=task, config=config
            )
        except HydraException as error:
            raise InputError(f"Hydra cannot start the sweep: {error}") from None
        context.callbacks.on_multirun_start(config=config, config_name="config")
        returned = sweeper.sweep(list(arguments))
        context.callbacks.on_multirun_end(config=config, config_name="config")
        return returned
