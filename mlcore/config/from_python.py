"""Arguments from Python, where the dataset may be arrays or a DataFrame."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from mlcore.components.registry import Registry
from mlcore.config.overrides import Override
from mlcore.data.in_memory import IN_MEMORY, register_data
from mlcore.errors import InputError
from mlcore.parameters.parameter import KINDS
from mlcore.parameters.spelling import flatten

_OWN_OBJECT = "Give its parameters as keywords; `mlcore plugins` lists the names, or add your own."


def python_arguments(
    texts: Sequence[str], data: Any, values: Mapping[str, Any], registry: Registry
) -> list[str | Override]:
    """Join text and keyword overrides; given `data`, register and choose it as the dataset."""
    for text in texts:
        if not isinstance(text, str):
            raise InputError(
                "Overrides are text such as 'k=4'. Pass arrays or a DataFrame as data=."
            )
    arguments = [*map(Override.parse, texts), *_keyword_overrides(values)]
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
            continue
        override = Override.of(key, value)
        if key in KINDS and not _is_names(override.value):
            instead = "Pass arrays or a DataFrame as data=." if key == "dataset" else _OWN_OBJECT
            raise InputError(f"{key}= takes a name. {instead}")
        yield override


def _is_names(value: Any) -> bool:
    items = value if isinstance(value, list | tuple) else [value]
    return all(isinstance(item, str) for item in items)
