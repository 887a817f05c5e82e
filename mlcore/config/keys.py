"""Which part of a config a key names: `k` is `model.k` when the chosen model has a `k`."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from mlcore.components.declaration import Component
from mlcore.components.registry import Registry
from mlcore.config.settings import TOP_LEVEL
from mlcore.data.selection import SELECT
from mlcore.errors import InputError
from mlcore.parameters.parameter import KINDS, Kind
from mlcore.storage.records import Config

Owners = Mapping[str, Component]
"""The chosen component of each config section."""
TUNABLE: tuple[Kind, ...] = ("features", "model")


@dataclass(frozen=True)
class Place:
    path: tuple[str, ...]
    annotation: Any = Any


def owners_of(config: Mapping[str, Any], registry: Registry) -> Owners:
    return {**{kind: registry.get(kind, config[kind]["name"]) for kind in KINDS}, "select": SELECT}


def locate(key: str, owners: Owners) -> Place | None:
    """Where the key's value goes; None when no chosen component owns it."""
    head, *rest = parts = tuple(key.split("."))
    if key in TOP_LEVEL.settings:
        return Place(parts, TOP_LEVEL.settings[key].annotation)
    if head == "tune" and rest:
        return Place(parts) if rest[0] == "evaluator" else locate_tuned(".".join(rest), owners)
    if head in owners:
        if rest == ["name"]:
            raise InputError(f"Choose a component with {head}=NAME, not {key}.")
        sections, (name, *nested) = [head], rest or [""]
    elif rest and (named := [section for section in KINDS if _is(owners.get(section), head)]):
        # `svm.C` is the C of that component alone, in a sweep where another has one too.
        sections, (name, *nested) = [*named], rest
    else:
        sections, name, nested = list(owners), head, rest
    found = [section for section in sections if name in owners[section].settings]
    if len(found) > 1:
        raise InputError(f"{key} is ambiguous. Write {' or '.join(f'{s}.{key}' for s in found)}.")
    if not found:
        return None
    annotation = Any if nested else owners[found[0]].settings[name].annotation
    return Place((found[0], name, *nested), annotation)


def _is(owner: Component | None, name: str) -> bool:
    return owner is not None and owner.name == name and name not in owner.settings


def locate_tuned(key: str, owners: Owners) -> Place | None:
    """The place of a grid of values for a feature or model parameter, under its full key."""
    place = locate(key, {kind: owners[kind] for kind in TUNABLE})
    if place is None or place.path[0] not in TUNABLE:
        return None
    return Place(("tune", ".".join(place.path)), list[place.annotation])  # type: ignore[name-defined]


def assign(config: Config | dict[str, Any], path: Sequence[str], value: Any) -> None:
    """Set a nested value, copying each container on the way so that configs can share the rest."""
    node: Any = config
    for depth, part in enumerate(path):
        key: Any = part
        if isinstance(node, list):
            if not (part.isdecimal() and int(part) < len(node)):
                where = ".".join(path[:depth])
                raise InputError(
                    f"{where} has {len(node)} items, counted from 0; {part} is not one."
                )
            key = int(part)
        if depth == len(path) - 1:
            node[key] = value
            return
        child = node[key] if isinstance(node, list) else node.get(key)
        if isinstance(child, str):
            # A component given by name alone is gaining a parameter.
            child = {"name": child}
        elif not isinstance(child, dict | list | None):
            raise InputError(f"{'.'.join(path[: depth + 1])} is one value, with no keys inside.")
        node[key] = {} if child is None else child.copy()
        node = node[key]
