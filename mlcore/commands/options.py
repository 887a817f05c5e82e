"""What a command line chooses and what it could choose, found without starting Hydra."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise
from pathlib import Path
from typing import Any, Self

import yaml

from mlcore.components.declaration import Component
from mlcore.components.registry import Registry
from mlcore.config.folders import config_folders, default_choices, option_file, yaml_options
from mlcore.parameters.parameter import KINDS
from mlcore.views.declarations import file_summary


@dataclass(frozen=True)
class Choice:
    option: str
    component: Component
    values: dict[str, Any]
    """What a YAML variant sets."""


@dataclass(frozen=True)
class Options:
    registry: Registry
    folders: list[Path]
    typed: dict[str, str]

    @classmethod
    def read(cls, arguments: Sequence[str], registry: Registry) -> Self:
        flags = ("-cd", "--config-dir")
        words = [part for word in arguments for part in _apart(word, flags)]
        extra = [Path(word) for flag, word in pairwise(words) if flag in flags]
        typed = dict(word.partition("=")[::2] for word in words if "=" in word)
        return cls(registry, config_folders(extra), typed)

    def summaries(self, group: str) -> dict[str, str]:
        """Every option of a group, with a line about it."""
        files = yaml_options(group, self.folders).items()
        declared = {c.name: c.summary for c in self.registry.components(group)}
        return declared | {name: file_summary(file) for name, file in files if name not in declared}

    def chosen(self) -> list[Choice]:
        """The components that the arguments name, else the preset's, else the default ones."""
        preset = self._file("experiment", self.typed.get("experiment", ""))
        names = default_choices() | _choices(preset) | self.typed
        found = []
        for kind in KINDS:
            components = {c.name: c for c in self.registry.components(kind)}
            for option in names[kind].split(","):
                values = self._file(kind, option)
                if kind not in self.typed and isinstance(preset.get(kind), dict):
                    values |= preset[kind]
                if component := components.get(str(values.get("name", option))):
                    found.append(Choice(option, component, values))
        return found

    def _file(self, group: str, option: str) -> dict[str, Any]:
        file = option_file(group, option, self.folders)
        return _load(file) if file else {}


def _apart(word: str, flags: Sequence[str]) -> list[str]:
    flag, equals, value = word.partition("=")
    return [flag, value] if equals and flag in flags else [word]


def _load(file: Path) -> dict[str, Any]:
    """A faulty file counts as empty here; running with it names the fault."""
    try:
        content = yaml.safe_load(file.read_bytes())
    except (OSError, yaml.YAMLError):
        return {}
    return content if isinstance(content, dict) else {}


def _choices(config: dict[str, Any]) -> dict[str, str]:
    """The option that a file chooses in each group: in its defaults list, or by name."""
    named: dict[str, str] = {}
    for kind in KINDS:
        section = config.get(kind)
        if name := section.get("name") if isinstance(section, dict) else section:
            named[kind] = str(name)
    entries = (entry for entry in config.get("defaults") or () if isinstance(entry, dict))
    return named | {
        str(key).removeprefix("override ").lstrip("/"): str(option)
        for entry in entries
        for key, option in entry.items()
    }
