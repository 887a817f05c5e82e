"""Hydra's part: compose the YAML files and registered options that a choice of groups names."""

import re
import threading
import warnings
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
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
from mlcore.config.interpolation import refers_to
from mlcore.config.presets import Preset, read_preset
from mlcore.config.settings import TOP_LEVEL
from mlcore.config.unknown_keys import no_target
from mlcore.errors import InputError
from mlcore.parameters.parameter import KINDS

_HYDRA_STATE = threading.RLock()
_PRESET = "_chosen_"
"""The name under which Hydra gets the preset that we have read."""


@dataclass(frozen=True)
class Composed:
    config: dict[str, Any]
    """As the files give it: no defaults filled in, and `${...}` unresolved."""
    is_sweep: bool = False
    swept: dict[str, str] = field(default_factory=dict)
    """A preset's `hydra.sweeper.params`."""
    launcher: str = "basic"
    sweeper: str = "mlcore"
    helpers: tuple[str, ...] = ()
    """Top-level keys of the user's own, which exist only for `${...}` to refer to."""
    preset: Preset | None = None


@dataclass
class Composer:
    registry: Registry
    folders: Sequence[Path]
    hydra_overrides: Sequence[str] = ()
    presets: dict[str | None, Preset | None] = field(default_factory=dict)
    _composed: dict[str, Composed] = field(default_factory=dict)

    def preset(self, option: str | None) -> Preset | None:
        if option not in self.presets:
            self.presets[option] = read_preset(option, self.folders) if option else None
        return self.presets[option]

    def compose(self, choices: Mapping[str, str]) -> Composed:
        preset = self.preset(choices.get("experiment"))
        if preset and preset.is_stored:
            _require_choices(preset.content, {}, self.registry)
            plain = self.compose({}) if self.hydra_overrides else Composed({})
            return replace(plain, config=preset.content, preset=preset)
        key = repr(sorted(choices.items()))
        if key not in self._composed:
            with self.hydra() as loader:
                self._composed[key] = _summarise(self.load(loader, choices), self.registry)
        return replace(self._composed[key], preset=preset)

    def load(
        self, loader: ConfigLoaderImpl, choices: Mapping[str, str], extra: Sequence[str] = ()
    ) -> DictConfig:
        """Hydra's own view of the config; only valid inside `hydra()`."""
        options = dict(choices)
        if preset := self.preset(options.get("experiment")):
            del options["experiment"]
        for group, option in ((preset.choices if preset else {}) | options).items():
            known = group_options(group, self.registry, self.folders)
            # Hydra also knows the options in `hydra.searchpath` and in search-path plugins.
            if option not in known and not self._could_be_elsewhere(loader, group, option):
                raise self.registry.unknown(group, option, known)
        if preset and not preset.is_stored:
            ConfigStore.instance().store(_PRESET, preset.content, "experiment", package="_global_")
            options["experiment"] = _PRESET
        overrides = [f"{group}='{option}'" for group, option in options.items()]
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
            RecursionError,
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


def _summarise(composed: DictConfig, registry: Registry) -> Composed:
    hydra = composed.hydra
    config: Any = OmegaConf.to_container(
        OmegaConf.masked_copy(composed, [k for k in map(str, composed) if k != "hydra"])
    )
    choices = hydra.runtime.choices
    if "experiment" in config:
        raise InputError(f"The preset {choices.experiment} must start with: # @package _global_")
    _require_choices(config, choices, registry)
    grid = hydra.sweeper.get("params") or OmegaConf.create()
    try:
        swept = {str(key): str(text) for key, text in grid.items()}
    except OmegaConfBaseException as error:
        raise InputError(f"hydra.sweeper.params cannot be resolved: {_reason(error)}") from None
    helpers = []
    for key in config.keys() - {*KINDS, "select", "tune", *TOP_LEVEL.settings}:
        if refers_to(key, config):
            helpers.append(key)
        elif refers_to(key, grid):
            del config[key]
    is_sweep = hydra.mode == RunMode.MULTIRUN or bool(swept)
    launcher, sweeper = choices["hydra/launcher"], choices["hydra/sweeper"]
    return Composed(config, is_sweep, swept, launcher, sweeper, tuple(helpers))


def _require_choices(
    config: Mapping[str, Any], choices: Mapping[str, str], registry: Registry
) -> None:
    for kind in KINDS:
        section = config.get(kind)
        if not isinstance(section, dict):
            raise InputError(
                f"A config file must choose a {kind} under defaults: - override /{kind}: NAME"
            )
        if "_target_" in section:
            raise no_target(kind, registry)
        if not isinstance(section.get("name"), str):
            choice = f"{kind}={choices[kind]}" if choices else kind
            raise InputError(f"The file for {choice} needs a name, the component to use.")


def _reason(error: BaseException) -> str:
    text = str(error) or str(error.__cause__)
    return " ".join(text.partition("Config search path:")[0].split())
