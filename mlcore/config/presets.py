"""What `experiment=` names: a preset in a config folder, any YAML file, or a stored config."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

import yaml

from mlcore.config.folders import option_file
from mlcore.config.interpolation import protect
from mlcore.config.limits import check_size, too_deep
from mlcore.config.settings import OPERATIONAL
from mlcore.errors import InputError
from mlcore.parameters.parameter import KINDS
from mlcore.storage.migrations import current_config

_AUTHORS_OWN = ("runs_dir", "cluster")


@dataclass(frozen=True)
class Preset:
    content: dict[str, Any]
    is_stored: bool = False
    """A run's whole config. It is plain data, so Hydra never sees it."""
    notes: tuple[str, ...] = ()
    choices: dict[str, str] = field(default_factory=dict)
    """The component that it chooses of each kind."""
    hydra_overrides: tuple[str, ...] = ()
    """Its launcher or sweeper. Left in its defaults list, they would lose to our own."""

    @classmethod
    def stored(cls, config: Mapping[str, Any]) -> "Preset":
        kept = {key: value for key, value in config.items() if key not in OPERATIONAL}
        return cls(protect(kept), is_stored=True)


def read_preset(option: str, folders: Sequence[Path]) -> Preset | None:
    """None if no folder of ours has it; Hydra's search path still may."""
    file = option_file("experiment", option, folders)
    if file is None:
        return None
    content = _load(file)
    if _is_stored(content):
        return Preset.stored(current_config(content))
    # Unlike PyYAML, which writes the stored configs, OmegaConf reads 1e-3 as a number.
    content = _load(file, as_hydra_does=True)
    ignored = [key for key in _AUTHORS_OWN if key in content and file.stem != option]
    notes = (
        f"{key} in {option} is ignored, since a file may come from someone else's machine. "
        f"Give {key}= on the command line."
        for key in ignored
    )
    kept = {key: value for key, value in content.items() if key not in ignored}
    return replace(_written(kept), notes=tuple(notes))


def _load(file: Path, as_hydra_does: bool = False) -> dict[str, Any]:
    from omegaconf import OmegaConf
    from omegaconf.errors import OmegaConfBaseException

    content: Any
    try:
        if as_hydra_does:
            content = OmegaConf.to_container(OmegaConf.load(file))
        else:
            content = yaml.safe_load(file.read_bytes())
    except RecursionError:
        raise too_deep(str(file)) from None
    except (OSError, ValueError, yaml.YAMLError, OmegaConfBaseException) as error:
        raise InputError(f"{file} cannot be read: {' '.join(str(error).split())}") from None
    check_size(str(file), content)
    if not isinstance(content, dict | None):
        raise InputError(f"{file} must hold keys and values, such as `seed: 1`.")
    return content or {}


def _is_stored(content: Mapping[str, Any]) -> bool:
    is_whole = content.keys() >= {*KINDS, "select", "tune", "seed"}
    return is_whole and content.keys().isdisjoint({"defaults", "hydra"})


def _written(content: dict[str, Any]) -> Preset:
    """Every way to choose a component becomes `override /model: svm`, the one that Hydra takes."""
    entries = content.get("defaults") or []
    if not isinstance(entries, list):
        raise InputError("A preset's defaults must be a list, with items such as `- model: svm`.")
    others, for_hydra = [], []
    choices: dict[str, str] = {}
    for entry in entries:
        group = str(next(iter(entry), "")) if isinstance(entry, dict) else ""
        kind = group.removeprefix("override ").lstrip("/")
        if kind in KINDS:
            choices[kind] = str(entry[group])
        elif kind.startswith("hydra/"):
            for_hydra.append(f"{kind}={entry[group]}")
        else:
            others.append(entry)
    for kind in KINDS:
        section = content.get(kind)
        if isinstance(section, str):
            choices[kind] = content.pop(kind)
        elif isinstance(section, dict) and "name" in section:
            choices.setdefault(kind, str(section["name"]))
    overrides = [{f"override /{kind}": option} for kind, option in choices.items()]
    content["defaults"] = [*others, *overrides]
    return Preset(content, choices=choices, hydra_overrides=tuple(for_hydra))
