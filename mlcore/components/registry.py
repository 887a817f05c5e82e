"""The components that the loaded plugins announced, by kind and name."""

import os
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Any

from mlcore.components.declaration import REQUIRED, Component
from mlcore.errors import InputError, suggest
from mlcore.parameters.parameter import Kind
from mlcore.parameters.spelling import shell_argument


@dataclass
class Registry:
    broken: dict[str, str] = field(default_factory=dict)
    """Plugins that were skipped, each with its error."""
    versions: dict[str, str] = field(default_factory=dict)
    """The version of each provider that is an installed package."""
    replaced: set[tuple[str, str]] = field(default_factory=set)
    """The kind and name of each built-in component that a plugin's has replaced."""
    _components: dict[tuple[str, str], Component] = field(default_factory=dict)

    def add(self, component: Component) -> None:
        """A plugin's component wins over a built-in one, so that a new built-in breaks nobody."""
        key = component.kind, component.name
        earlier = self._components.setdefault(key, component)
        if earlier.is_built_in != component.is_built_in:
            self._components[key] = component if earlier.is_built_in else earlier
            self.replaced.add(key)
        elif earlier is not component:
            raise InputError(
                f"{earlier.provider} and {component.provider} both provide "
                f"{component.kind}={component.name}. Rename one, or remove a plugin."
            )

    def components(self, kind: str) -> list[Component]:
        return sorted(self.as_announced(kind), key=lambda component: component.name)

    def as_announced(self, kind: str) -> list[Component]:
        return [found for found in self._components.values() if found.kind == kind]

    def without(self, kind: str) -> "Registry":
        kept = {key: found for key, found in self._components.items() if key[0] != kind}
        return replace(self, _components=kept)

    def get(self, kind: str, name: str) -> Component:
        if (kind, name) not in self._components:
            raise self.unknown(kind, name, [component.name for component in self.components(kind)])
        return self._components[kind, name]

    def unknown(self, kind: str, name: str, options: list[str]) -> InputError:
        """The error for a missing option, which may belong to a plugin that failed to load."""
        if kind == "dataset" and os.path.exists(name):
            is_file = os.path.isfile(name)  # noqa: PTH113 - never raises
            for reader in self.components(kind):
                path = reader.settings.get("path")
                if path and path.default is REQUIRED and ("sep" in reader.settings) == is_file:
                    return InputError(
                        f"{name} is a {'file' if is_file else 'folder'}: write "
                        f"dataset={reader.name} {shell_argument('path', name)}"
                    )
        skipped = "".join(f" Plugin {n} failed to load: {why}" for n, why in self.broken.items())
        return InputError(
            f"{kind}={name}: there is no such option. {suggest(name, options)}{skipped}"
        )

    def check(self, kind: Kind, choice: object, path: str | None = None) -> dict[str, Any]:
        """Turn a name, or a mapping of `name` and parameters, into a full and valid config."""
        path = path or kind
        values = dict(choice) if isinstance(choice, Mapping) else {"name": choice}
        name = values.pop("name", None)
        if not isinstance(name, str):
            options = suggest("", [component.name for component in self.components(kind)])
            raise InputError(f"{path} needs the name of a component. {options}")
        component = self.get(kind, name)
        config = {"name": name, **component.check(values, path)}
        for key, setting in component.settings.items():
            inner, value = setting.details.names_component, config[key]
            if inner and isinstance(value, list):
                config[key] = [
                    self.check(inner, v, f"{path}.{key}.{i}") for i, v in enumerate(value)
                ]
            elif inner and value is not None:
                config[key] = self.check(inner, value, f"{path}.{key}")
        return config
