"""Everything that a config could have built: nested and tuned components too."""

from collections.abc import Iterator, Mapping
from typing import Any

from mlcore.components.declaration import Component
from mlcore.components.registry import Registry
from mlcore.config.keys import assign
from mlcore.parameters.parameter import KINDS
from mlcore.storage.records import Config, Section


def used_components(config: Config, registry: Registry) -> Iterator[tuple[Component, Section]]:
    """Each component with its values; one that is tuned comes once for each value tried."""
    for kind in KINDS:
        yield from _with_nested(kind, config[kind], registry)
    for key, values in (config["tune"] or {}).items():
        if key == "evaluator":
            # Without a name, it follows the outer evaluator.
            if "name" in values:
                yield from _with_nested(key, values, registry)
            continue
        path = key.split(".")
        for value in values:
            candidate: dict[str, Any] = dict(config)
            assign(candidate, path, value)
            yield from _with_nested(path[0], candidate[path[0]], registry)


def named_classes(config: Config, registry: Registry) -> Iterator[str]:
    """The values of the parameters that are declared with `names_class`."""
    for component, values in used_components(config, registry):
        for name, setting in component.settings.items():
            if setting.details.names_class:
                yield from map(str, _items(values.get(name)))


def _with_nested(kind: str, choice: Any, registry: Registry) -> Iterator[tuple[Component, Section]]:
    values = dict(choice) if isinstance(choice, Mapping) else {"name": choice}
    component = registry.get(kind, str(values.get("name")))
    yield component, values
    for name, setting in component.settings.items():
        if inner := setting.details.names_component:
            for item in _items(values.get(name)):
                yield from _with_nested(inner, item, registry)


def _items(value: Any) -> list[Any]:
    if value is None:
        return []
    return value if isinstance(value, list) else [value]
