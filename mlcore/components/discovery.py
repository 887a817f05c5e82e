"""Find plugins and collect what they announce."""

import hashlib
import importlib.util
import os
import sys
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from importlib.metadata import entry_points
from pathlib import Path
from types import ModuleType
from typing import Any

import pluggy

from mlcore.components import hookspecs
from mlcore.components.declaration import Component
from mlcore.components.isolation import isolate
from mlcore.components.registry import Registry
from mlcore.errors import InputError, describe_error, suggest
from mlcore.parameters.parameter import KINDS

FILE_MODULE_PREFIX = "mlcore_plugin_"
_KIND_BY_HOOK = {
    "register_datasets": "dataset",
    "register_features": "features",
    "register_models": "model",
    "register_evaluators": "evaluator",
    "register_metrics": "metric",
    "register_checks": "check",
}


@dataclass(frozen=True)
class Plugins:
    registry: Registry
    hooks: pluggy.HookRelay


def load_plugins() -> Plugins:
    """Load the `mlcore` entry points, then the files named in `MLCORE_PLUGINS`."""
    manager = pluggy.PluginManager("mlcore")
    manager.add_hookspecs(hookspecs)
    registry = Registry()
    for provider, load in _providers(registry):
        try:
            plugin = load()
            components = _announced(plugin, provider)
        except (Exception, SystemExit) as error:
            registry.broken[provider] = describe_error(error)
            continue
        _register_hooks(manager, plugin, provider)
        for component in components:
            registry.add(component)
    for hook in (manager.hook.run_finished, manager.hook.sweep_finished):
        isolate(hook)
    return Plugins(registry, manager.hook)


def _providers(registry: Registry) -> Iterator[tuple[str, Callable[[], object]]]:
    for entry in entry_points(group="mlcore"):
        provider = entry.name
        if entry.dist:
            metadata = entry.dist.metadata
            provider = metadata["Name"]
            registry.versions[provider] = metadata["Version"]
        yield provider, entry.load
    files = filter(None, os.environ.get("MLCORE_PLUGINS", "").split(os.pathsep))
    by_name: dict[str, Path] = {}
    for path in dict.fromkeys(Path(file).expanduser().resolve() for file in files):
        if (other := by_name.setdefault(path.name, path)) != path:
            raise InputError(f"MLCORE_PLUGINS: {other} and {path} have one name. Rename either.")
        yield str(path), partial(_import_file, path)


def _import_file(path: Path) -> ModuleType:
    source = path.read_bytes()
    # Named after the file alone, so that a saved model finds its class wherever the file moves.
    name = FILE_MODULE_PREFIX + path.stem.replace(".", "_")
    digest = hashlib.sha256(bytes(path) + source).hexdigest()
    if getattr(sys.modules.get(name), "__source_digest__", None) != digest:
        spec = importlib.util.spec_from_file_location(name, path)
        if spec is None or spec.loader is None:
            raise InputError("MLCORE_PLUGINS must name .py files")
        sys.modules[name] = module = importlib.util.module_from_spec(spec)
        spec.loader.exec_module(module)
        module.__dict__["__source_digest__"] = digest
    return sys.modules[name]


def _announced(plugin: object, provider: str) -> list[Component]:
    """Ask one plugin alone, so that its components and its failures carry its name."""
    alone = pluggy.PluginManager("mlcore")
    alone.register(plugin)
    module = plugin.__name__ if isinstance(plugin, ModuleType) else plugin.__module__
    found = []

    def register(kind: str, factory: Callable[..., Any], name: str | None = None) -> None:
        package = module.partition(".")[0]
        component = Component(kind, name or factory.__name__, factory, provider, package)
        if kind in KINDS and "name" in component.settings:
            raise InputError(f"{kind} {component.name} cannot call a parameter 'name'")
        found.append(component)

    for hook, kind in _KIND_BY_HOOK.items():
        if hasattr(alone.hook, hook):
            getattr(alone.hook, hook)(register=partial(register, kind))
    return found


def _register_hooks(manager: pluggy.PluginManager, plugin: object, provider: str) -> None:
    known = [name for name, caller in vars(manager.hook).items() if caller.has_spec()]
    try:
        manager.register(plugin)
    except pluggy.PluginValidationError as error:
        raise InputError(f"Plugin {provider}: {error}") from None
    for caller in manager.get_hookcallers(plugin) or []:
        if not caller.has_spec():
            hint = suggest(caller.name, known)
            raise InputError(
                f"Plugin {provider} implements {caller.name}, which is no hook. {hint}"
            )
