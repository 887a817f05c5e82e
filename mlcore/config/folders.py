"""Where YAML configs are found."""

import os
from collections.abc import Sequence
from pathlib import Path

import yaml

from mlcore.components.registry import Registry
from mlcore.errors import InputError
from mlcore.parameters.parameter import KINDS

GROUPS = (*KINDS, "experiment")


def config_folders(extra: Sequence[Path] = ()) -> list[Path]:
    """Ours first, so that an unrelated `./conf/config.yaml` cannot replace our own."""
    for folder in extra:
        if not folder.is_dir():
            raise InputError(f"--config-dir {folder}: there is no such folder.")
    package = Path(__file__).parents[1]
    # A wheel holds the folder inside the package; a checkout holds it beside.
    ours = package / "conf" if (package / "conf").is_dir() else package.parent / "conf"
    folders = (folder.resolve() for folder in (ours, *extra, Path("conf")))
    return [folder for folder in dict.fromkeys(folders) if folder.is_dir()]


def default_choices() -> dict[str, str]:
    """The component of each kind that our `config.yaml` chooses."""
    entries = yaml.safe_load((config_folders()[0] / "config.yaml").read_bytes())["defaults"]
    chosen = (item for entry in entries if isinstance(entry, dict) for item in entry.items())
    return {group: option for group, option in chosen if group in KINDS}


def yaml_options(group: str, folders: Sequence[Path]) -> dict[str, Path]:
    """The files that are options of a group, by name. A user's file wins over one of ours."""
    ours, theirs = folders[:1], folders[1:]
    files = (f for folder in (*ours, *reversed(theirs)) for f in (folder / group).glob("*.yaml"))
    return dict(sorted({file.stem: file for file in files}.items()))


def option_file(group: str, option: str, folders: Sequence[Path]) -> Path | None:
    """The file of an option, if it has one. An experiment may also be given as a path."""
    if group == "experiment" and option.endswith((".yaml", ".yml")):
        return Path(os.path.expanduser(option))  # noqa: PTH111 - never raises
    return yaml_options(group, folders).get(option)


def group_options(group: str, registry: Registry, folders: Sequence[Path]) -> list[str]:
    components = [component.name for component in registry.components(group)]
    return list(dict.fromkeys([*components, *yaml_options(group, folders)]))
