"""Hydra's part: compose the YAML files and registered options that a choice of groups names."""

import re
import threading
import warnings
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import yaml
from hydra import version
from hydra._internal.config_loader_impl import ConfigLoaderImpl
from hydra._internal.config_search_path_impl import ConfigSearchPathImpl
from hydra._internal.utils import create_config_search_path
from hydra.core.config_store import ConfigStore
from hydra.core.plugins import Plugins
from hydra.core.singleton import Singleton
from hydra.core.utils import JobRuntime, setup_globals
from hydra.errors import HydraException
from hydra.types import RunMode
from omegaconf import DictConfig, OmegaConf
from omegaconf.errors import OmegaConfBaseException

from mlcore.components.registry import Registry
from mlcore.config.folders import group_options, refuse_hidden
from mlcore.errors import InputError
from mlcore.parameters.parameter import KINDS

_HYDRA_STATE = threading.RLock()


@dataclass(frozen=True)
class Composed:
    config: dict[str, Any]
    """As the files give it: no defaults filled in, and `${...}` unresolved."""
    is_sweep: bool
    swept: dict[str, str]
    """A preset's `hydra.sweeper.params`."""
    launcher: str
    sweeper: str


@dataclass
class Composer:
    registry: Registry
    folders: Sequence[Path]
    hydra_overrides: Sequence[str] = ()
    _composed: dict[str, Composed] = field(default_factory=dict)

    def compose(self, choices: Mapping[str, str]) -> Composed:
        key = repr(sorted(choices.items()))
        if key not in self._composed:
            with self.hydra() as loader:
                self._composed[key] = _summarise(self.load(loader, choices))
        return self._composed[key]

    def load(
        self, loader: ConfigLoaderImpl, choices: Mapping[str, str], extra: Sequence[str] = ()
    ) -> DictConfig:
        """Hydra's own view of the config; only valid inside `hydra()`."""
        for group, option in choices.items():
            known = group_options(group, self.registry, self.folders)
            # Hydra also knows the options in `hydra.searchpath` and in search-path plugins.
            if option not in known and not self._could_be_elsewhere(loader, group, option):
                raise self.registry.unknown(group, option, known)
            refuse_hidden(group, option, self.registry, self.folders)
        overrides = [f"{group}='{option}'" for group, option in choices.items()]
        try:
            with warnings.catch_warnings():
                # A file named after a component is meant to change that component's defaults.
                warnings.filterwarnings("ignore", "(?s).*validated against ConfigStore schema")
                return loader.load_configuration(
                    "config", [*overrides, *self.hydra_overrides, *extra], RunMode.MULTIRUN
                )
        except (
            HydraException,
            OmegaConfBaseException,
            yaml.YAMLError,
            ValueError,
            OSError,
        ) as error:
            raise InputError(f"The config cannot be composed: {_reason(error)}") from None

    def _could_be_elsewhere(self, loader: ConfigLoaderImpl, group: str, option: str) -> bool:
        searched = any("hydra.searchpath" in override for override in self.hydra_overrides)
        is_name = re.fullmatch(r"[\w/-]+", option) is not None
        return is_name and (searched or loader.repository.config_exists(f"{group}/{option}"))

    @contextmanager
    def hydra(self) -> Iterator[ConfigLoaderImpl]:
        """Lend Hydra's process-wide state to mlcore, and give it back as it was."""
        with _HYDRA_STATE, _blank_hydra() as store:
            version.setbase("1.3")
            setup_globals()
            JobRuntime.instance().set("name", "mlcore")
            for kind in KINDS:
                for component in self.registry.components(kind):
                    store.store(component.name, {"name": component.name}, group=kind)
            yield ConfigLoaderImpl(self._search_path())

    def _search_path(self) -> ConfigSearchPathImpl:
        ours, *theirs = self.folders
        path = create_config_search_path(f"file://{ours}")
        assert isinstance(path, ConfigSearchPathImpl)
        schema = path.get_path().pop()
        for folder in theirs:
            path.append("user", f"file://{folder}")
        path.get_path().append(schema)
        return path


@contextmanager
def _blank_hydra() -> Iterator[ConfigStore]:
    Plugins.instance()
    store, singletons = ConfigStore.instance(), dict(Singleton._instances)
    options = store.repo
    try:
        store.repo = {name: node for name, node in options.items() if "hydra" in name}
        for singleton in (version.VersionBase, JobRuntime):
            Singleton._instances.pop(singleton, None)
        yield store
    finally:
        store.repo = options
        Singleton._instances.clear()
        Singleton._instances.update(singletons)


def _summarise(composed: DictConfig) -> Composed:
    hydra = composed.hydra
    config: Any = OmegaConf.to_container(
        OmegaConf.masked_copy(composed, [k for k in map(str, composed) if k != "hydra"])
    )
    choices = hydra.runtime.choices
    if "experiment" in config:
        raise InputError(f"The preset {choices.experiment} must start with: # @package _global_")
    for kind in KINDS:
        if not isinstance(config.get(kind), dict):
            raise InputError(
                f"A config file must choose a {kind} under defaults: - override /{kind}: NAME"
            )
        if "name" not in config[kind]:
            raise InputError(
                f"The file for {kind}={choices[kind]} needs a name, the component to use."
            )
    swept = {str(key): str(text) for key, text in (hydra.sweeper.get("params") or {}).items()}
    is_sweep = hydra.mode == RunMode.MULTIRUN or bool(swept)
    return Composed(config, is_sweep, swept, choices["hydra/launcher"], choices["hydra/sweeper"])


def _reason(error: BaseException) -> str:
    text = str(error) or str(error.__cause__)
    return " ".join(text.partition("Config search path:")[0].split())
