"""Arguments from Python, which may hold the data itself and scikit-learn objects."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import chain, count
from typing import Any

from mlcore.components.registry import Registry
from mlcore.config.overrides import Override
from mlcore.data.in_memory import IN_MEMORY, register_data
from mlcore.errors import InputError
from mlcore.parameters.parameter import KINDS
from mlcore.parameters.spelling import flatten


def python_arguments(
    texts: Sequence[str], data: Any, values: Mapping[str, Any], registry: Registry
) -> list[str | Override]:
    """Join text and keyword overrides; given `data`, register and choose it as the dataset."""
    for text in texts:
        if not isinstance(text, str):
            raise InputError(
                "Overrides are text such as 'k=4'. Pass arrays or a DataFrame as data=."
            )
    given = [*map(Override.parse, texts), *_keyword_overrides(values)]
    keys = [override.key.removeprefix("tune.") for override in given]
    arguments = [_by_name(o, keys, data, registry) if o.key in KINDS else o for o in given]
    if data is None:
        return [*arguments]
    if any(override.key == "dataset" for override in arguments):
        raise InputError("Give either data= or dataset=, not both.")

    register_data(data, registry)
    return [Override("dataset", IN_MEMORY), *arguments]


def _keyword_overrides(values: Mapping[str, Any]) -> Iterator[Override]:
    for key, value in values.items():
        if key in ("tune", "select") and isinstance(value, Mapping):
            yield from (Override.of(*item) for item in flatten(value, f"{key}.").items())
        else:
            yield Override.of(key, value)


def _by_name(override: Override, keys: Sequence[str], data: Any, registry: Registry) -> Override:
    """Register each object among the choices as a component, and put its name in its place."""
    kind, value = override.key, override.value
    choices = list(value) if isinstance(value, list | tuple) else [value]
    if all(isinstance(choice, str) for choice in choices):
        return override
    if kind == "dataset":
        raise InputError("dataset= takes a name. Pass arrays or a DataFrame as data=.")
    from mlcore.config.objects import as_component, object_name

    mentioned = [key.removeprefix(f"{kind}.") for key in keys]
    for position, choice in enumerate(choices):
        if not isinstance(choice, str):
            choices[position] = name = _free_name(object_name(choice), kind, registry)
            registry.add(as_component(kind, name, choice, mentioned, data))
    return Override.of(kind, choices)


def _free_name(name: str, kind: str, registry: Registry) -> str:
    taken = {component.name for component in registry.components(kind)}
    numbered = (f"{name}-{number}" for number in count(2))
    return next(free for free in chain([name], numbered) if free not in taken)
