"""Where YAML configs are found."""

from collections.abc import Sequence
from pathlib import Path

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


def yaml_options(group: str, folders: Sequence[Path]) -> dict[str, Path]:
    """The files that are options of a group, by name."""
    files = (file for folder in reversed(folders) for file in (folder / group).glob("*.yaml"))
    return dict(sorted({file.stem: file for file in files}.items()))


def group_options(group: str, registry: Registry, folders: Sequence[Path]) -> list[str]:
    components = [component.name for component in registry.components(group)]
    return list(dict.fromkeys([*components, *yaml_options(group, folders)]))


def refuse_hidden(group: str, option: str, registry: Registry, folders: Sequence[Path]) -> None:
    """Hydra reads a shipped file first, and would pass over a user's file or plugin of its name."""
    ours, *theirs = (folder / group / f"{option}.yaml" for folder in folders)
    if not ours.is_file():
        return
    hidden = [str(f) for f in theirs if f.is_file() and f.read_bytes() != ours.read_bytes()]
    hidden += [c.provider for c in registry.components(group) if c.name == option]
    if hidden:
        raise InputError(f"mlcore and {hidden[0]} both provide {group}={option}. Rename yours.")
