"""Hands the batches that mlcore has planned to a Hydra launcher.

Hydra only accepts sweepers from this package, and every Hydra program imports it, so nothing here
imports mlcore.
"""

from dataclasses import dataclass
from typing import Any

from hydra.core.config_store import ConfigStore
from hydra.core.plugins import Plugins
from hydra.plugins.sweeper import Sweeper
from hydra.types import HydraContext, TaskFunction
from omegaconf import DictConfig


@dataclass
class BatchSweeperConf:
    _target_: str = "hydra_plugins.mlcore_sweeper.BatchSweeper"
    params: dict[str, str] | None = None


ConfigStore.instance().store("mlcore", BatchSweeperConf, group="hydra/sweeper", provider="mlcore")


class BatchSweeper(Sweeper):
    def __init__(self, params: dict[str, str] | None = None) -> None:
        """`params` is a preset's grid, which mlcore has already expanded."""

    def setup(
        self, *, hydra_context: HydraContext, task_function: TaskFunction, config: DictConfig
    ) -> None:
        self._launcher = Plugins.instance().instantiate_launcher(
            hydra_context, task_function, config
        )

    def sweep(self, arguments: list[str]) -> Any:
        """Launch one Hydra job for each argument."""
        return self._launcher.launch([[argument] for argument in arguments], initial_job_idx=0)
