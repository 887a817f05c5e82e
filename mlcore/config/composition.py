"""The config that a choice of groups gives. Hydra is slow to start, so only files involve it."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from contextlib import AbstractContextManager
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

from mlcore.components.registry import Registry
from mlcore.config.folders import default_choices, option_file
from mlcore.config.interpolation import refers_to
from mlcore.config.presets import Preset, read_preset
from mlcore.config.settings import TOP_LEVEL
from mlcore.config.unknown_keys import no_target
from mlcore.errors import InputError
from mlcore.parameters.parameter import KINDS

if TYPE_CHECKING:
    from hydra._internal.config_loader_impl import ConfigLoaderImpl
    from omegaconf import DictConfig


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
        if self.needs_no_file(names := self._defaults | dict(choices)) and not self.hydra_overrides:
            return Composed({kind: {"name": name} for kind, name in names.items()})
        key = repr(sorted(choices.items()))
        if key not in self._composed:
            with self.hydra() as loader:
                self._composed[key] = _summarise(self.load(loader, choices), self.registry)
        return replace(self._composed[key], preset=preset)

    def needs_no_file(self, choices: Mapping[str, str]) -> bool:
        """Whether each choice is a component that no YAML file has a say in."""
        return all(
            any(component.name == name for component in self.registry.as_announced(group))
            and not option_file(group, name, self.folders)
            for group, name in choices.items()
        )

    @cached_property
    def _defaults(self) -> dict[str, str]:
        return default_choices()

    def hydra(self) -> AbstractContextManager[ConfigLoaderImpl]:
        from mlcore.config.hydra_loader import lend_hydra

        return lend_hydra(self.registry, self.folders)

    def load(
        self, loader: ConfigLoaderImpl, choices: Mapping[str, str], extra: Sequence[str] = ()
    ) -> DictConfig:
        """Hydra's own view of the config; only valid inside `hydra()`."""
        from mlcore.config.hydra_loader import load_config

        preset, overrides = self.preset(choices.get("experiment")), [*self.hydra_overrides, *extra]
        return load_config(loader, choices, preset, overrides, self.registry, self.folders)


def _summarise(composed: DictConfig, registry: Registry) -> Composed:
    from hydra.types import RunMode

    from mlcore.config.hydra_loader import own_keys, sweep_grid

    config, hydra = own_keys(composed), composed.hydra
    choices = hydra.runtime.choices
    if "experiment" in config:
        raise InputError(f"The preset {choices.experiment} must start with: # @package _global_")
    _require_choices(config, choices, registry)
    swept, written = sweep_grid(composed)
    helpers = []
    for key in config.keys() - {*KINDS, "select", "tune", *TOP_LEVEL.settings}:
        if refers_to(key, config):
            helpers.append(key)
        elif refers_to(key, written):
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
