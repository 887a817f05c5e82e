"""Write a new plugin project from the files in `templates`."""

import re
from importlib.metadata import distributions
from importlib.resources import files
from importlib.util import find_spec
from pathlib import Path
from string import Template
from typing import Literal, TypeAlias

from mlcore.components.registry import Registry
from mlcore.config.folders import config_folders, group_options
from mlcore.errors import InputError
from mlcore.parameters.parameter import KINDS, Kind

# What suits a folder, a distribution, a module's suffix and an unquoted value all at once.
_NAME = re.compile(r"(?=.{1,60}$)[A-Za-z][A-Za-z0-9]*(?:[-_][A-Za-z0-9]+)*")
_YAML_VALUES = ("null", "true", "false", "yes", "no", "on", "off")
PluginKind: TypeAlias = Literal[Kind, "metric", "check", "section"]
_COMMANDS = {
    "dataset": "mlcore -m dataset={} noise=0.1,0.4",
    "features": "mlcore -m features={} degree=1,2",
    "model": "mlcore -m model={} alpha=0.1,10",
    "evaluator": "mlcore -m evaluator={} repeats=3,10",
    "metric": "mlcore dataset=diabetes rank_by={}",
    "check": "mlcore take=30",
    "section": "mlcore report=true",
}


def first_command(name: str, kind: PluginKind) -> str:
    """A command that shows the new plugin at work."""
    return _COMMANDS[kind].format(name)


def create_project(name: str, kind: PluginKind, parent: Path, registry: Registry) -> Path:
    """Create the folder `name` in `parent`, and return the file that holds its code."""
    module = f"mlcore_{name.lower().replace('-', '_')}"
    _require_free_name(name, kind, module, registry)
    folder = parent / name
    source = folder / "src" / module / "__init__.py"
    templates = {
        folder / "pyproject.toml": "pyproject.toml",
        folder / "README.md": "README.md",
        folder
        / "tests"
        / f"test_{module}.py": f"{'component' if kind in KINDS else kind}_tests.py",
        source: f"{kind}.py",
    }
    words = {"name": name, "kind": kind, "module": module, "command": first_command(name, kind)}
    words["provides"] = f"{kind}={name}" if kind in KINDS else f"the {kind} {name}"
    words["distribution"] = module.replace("_", "-")
    try:
        folder.mkdir()
    except FileExistsError:
        raise InputError(f"./{name} already exists. Choose another name, or move it.") from None
    for path, template in templates.items():
        text = (files(__name__) / "templates" / f"{template}.txt").read_text(encoding="utf-8")
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(Template(text).substitute(words), encoding="utf-8")
    return source


def _require_free_name(name: str, kind: PluginKind, module: str, registry: Registry) -> None:
    if not _NAME.fullmatch(name):
        raise InputError(
            f"{name!r} cannot name a plugin. Start with a letter, and use up to 60 letters and "
            "digits with single dashes or underscores between them, as in my-model."
        )
    if name.lower() in _YAML_VALUES:
        raise InputError(f"A config file would read {name} as a value. Choose another name.")
    if name in group_options(kind, registry, config_folders()):
        raise InputError(f"{kind}={name} already exists. Choose another name.")
    if find_spec(module) or any(distributions(name=module)):
        raise InputError(f"The package {module} is already installed. Choose another name.")
