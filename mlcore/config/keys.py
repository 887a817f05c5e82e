"""Which part of a config a key names: `k` is `model.k` when the chosen model has a `k`."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, get_origin

from mlcore.components.declaration import Component
from mlcore.components.registry import Registry
from mlcore.config.folders import GROUPS
from mlcore.config.settings import TOP_LEVEL
from mlcore.data.selection import SELECT
from mlcore.errors import InputError, listing, suggest
from mlcore.parameters.parameter import KINDS
from mlcore.storage.records import Config

Owners = Mapping[str, Component]
"""The chosen component of each config section."""
_TUNABLE = ("features", "model")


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
    else:
        sections, name, nested = list(owners), head, rest
    found = [section for section in sections if name in owners[section].settings]
    if len(found) > 1:
        raise InputError(f"{key} is ambiguous. Write {' or '.join(f'{s}.{key}' for s in found)}.")
    if not found:
        return None
    annotation = Any if nested else owners[found[0]].settings[name].annotation
    return Place((found[0], name, *nested), annotation)


def locate_tuned(key: str, owners: Owners) -> Place | None:
    """The place of a grid of values for a feature or model parameter, under its full key."""
    place = locate(key, {kind: owners[kind] for kind in _TUNABLE})
    if place is None or place.path[0] not in _TUNABLE:
        return None
    return Place(("tune", ".".join(place.path)), list[place.annotation])  # type: ignore[name-defined]


def unowned(key: str, choices: Sequence[Owners], registry: Registry) -> InputError:
    """The error for a key that none of the chosen components owns."""
    parts = key.removeprefix("tune.").split(".")
    sections = _TUNABLE if key.startswith("tune.") else (*KINDS, "select")
    if parts[0] in (*sections, "tune"):
        if len(parts) == 1:
            return InputError(f"{key} is a section; set one of its keys, as in {key}.KEY=VALUE.")
        sections, parts = (parts[0],), parts[1:]
    name = parts[0]
    chosen = list(dict.fromkeys(owners[section] for owners in choices for section in sections))
    mappings = (
        f" To pass it on inside {setting.name}, write "
        f"{key.removesuffix('.'.join(parts))}{setting.name}.{'.'.join(parts)}."
        for component in chosen
        for setting in component.settings.values()
        if (get_origin(setting.annotation) or setting.annotation) in (dict, Mapping)
    )
    inside = next(mappings, "")
    others = [c for kind in sections for c in registry.components(kind) if name in c.settings]
    if not others:
        known = [setting for component in chosen for setting in component.settings]
        if len(sections) > len(_TUNABLE):
            known += [*GROUPS, *TOP_LEVEL.settings, "tune"]
        return InputError(f"There is no parameter {key}. {suggest(name, known, most=60)}{inside}")
    instead = [c for c in chosen if c.kind in {other.kind for other in others}]
    takes = "; ".join(f"{c.kind}={c.name} takes {listing(c.settings) or 'none'}" for c in instead)
    belongs = " or ".join(f"{other.kind}={other.name}" for other in others)
    return InputError(
        f"The parameter {key} belongs to {belongs}, which is not chosen: {takes}.{inside}"
    )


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
