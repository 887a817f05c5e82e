"""Hydra's part: merge the YAML files and registered options that a choice of groups names."""

import re
import threading
import warnings
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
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
from mlcore.config.folders import group_options
from mlcore.config.presets import Preset
from mlcore.errors import InputError
from mlcore.parameters.parameter import KINDS

_HYDRA_STATE = threading.RLock()
_PRESET = "_chosen_"
"""The name under which Hydra gets the preset that we have read."""


@contextmanager
def lend_hydra(registry: Registry, folders: Sequence[Path]) -> Iterator[ConfigLoaderImpl]:
    """Lend Hydra's process-wide state to mlcore, and give it back as it was."""
    with _HYDRA_STATE, _blank_hydra() as store:
        version.setbase("1.3")
        setup_globals()
        JobRuntime.instance().set("name", "mlcore")
        for kind in KINDS:
            for component in registry.components(kind):
                store.store(component.name, {"name": component.name}, group=kind)
        yield ConfigLoaderImpl(_search_path(folders))


def load_config(
    loader: ConfigLoaderImpl,
    choices: Mapping[str, str],
    preset: Preset | None,
    hydra_overrides: Sequence[str],
    registry: Registry,
    folders: Sequence[Path],
) -> DictConfig:
    options = dict(choices)
    if preset:
        del options["experiment"]
    for group, option in ((preset.choices if preset else {}) | options).items():
        known = group_options(group, registry, folders)
        # Hydra also knows the options in `hydra.searchpath` and in search-path plugins.
        if option not in known and not _could_be_elsewhere(loader, group, option, hydra_overrides):
            raise registry.unknown(group, option, known)
    if preset and not preset.is_stored:
        ConfigStore.instance().store(_PRESET, preset.content, "experiment", package="_global_")
        options["experiment"] = _PRESET
        hydra_overrides = [*preset.hydra_overrides, *hydra_overrides]
    overrides = [f"{group}='{option}'" for group, option in options.items()]
    try:
        with warnings.catch_warnings():
            # A file named after a component is meant to change that component's defaults.
            warnings.filterwarnings("ignore", "(?s).*validated against ConfigStore schema")
            return loader.load_configuration(
                "config", [*overrides, *hydra_overrides], RunMode.MULTIRUN
            )
    except (
        HydraException,
        OmegaConfBaseException,
        yaml.YAMLError,
        ValueError,
        OSError,
        RecursionError,
    ) as error:
        reason = _reason(error).replace(f"experiment/{_PRESET}", choices.get("experiment", ""))
        raise InputError(f"The config cannot be composed: {reason}") from None


def _could_be_elsewhere(
    loader: ConfigLoaderImpl, group: str, option: str, overrides: Sequence[str]
) -> bool:
    searched = any("hydra.searchpath" in override for override in overrides)
    is_name = re.fullmatch(r"[\w/-]+", option) is not None
    return is_name and (searched or loader.repository.config_exists(f"{group}/{option}"))


def _search_path(folders: Sequence[Path]) -> ConfigSearchPathImpl:
    ours, *theirs = folders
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


def sweep_grid(composed: DictConfig) -> tuple[dict[str, str], str]:
    """A preset's `hydra.sweeper.params`: resolved, and as they were written."""
    grid = composed.hydra.sweeper.get("params") or OmegaConf.create()
    try:
        return {str(key): str(text) for key, text in grid.items()}, repr(grid)
    except OmegaConfBaseException as error:
        raise InputError(f"hydra.sweeper.params cannot be resolved: {_reason(error)}") from None


def own_keys(composed: DictConfig) -> dict[str, Any]:
    """All but Hydra's settings, with `${...}` unresolved."""
    keys = [key for key in map(str, composed) if key != "hydra"]
    config: Any = OmegaConf.to_container(OmegaConf.masked_copy(composed, keys))
    return dict(config)


def _reason(error: BaseException) -> str:
    text = str(error) or str(error.__cause__)
    return " ".join(text.partition("Config search path:")[0].split())
