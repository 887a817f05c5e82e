"""The Python API."""

from typing import Any

from mlcore.context import Context
from mlcore.dataset import Dataset, Schema
from mlcore.declaration import Kind
from mlcore.plugins import load_plugins


def component(
    kind: Kind, name: str, /, *, seed: int = 0, data: Dataset | None = None, **parameters: Any
) -> Any:
    registry = load_plugins().registry
    found = registry.get(kind, name)
    described = {
        key: parameters.pop(key)
        for key in list(parameters)
        if key in Schema.__dataclass_fields__ and key not in found.settings
    }
    schema = data.schema if data else Schema(**{"task": found.traits.tasks[0], **described})
    return Context(registry, seed, schema).build(kind, {"name": name, **parameters}, data)
