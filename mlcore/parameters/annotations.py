"""Check a config value against a declared type, and name that type for people."""

import math
import numbers
import os
import types
import typing
from collections.abc import Mapping, Sequence
from enum import EnumType
from pathlib import Path
from typing import Any, Literal, get_args, get_origin

from mlcore.parameters.spelling import spell

_LISTS = (list, tuple, Sequence)
_NAMES: dict[Any, str] = {
    int: "a whole number",
    float: "a number",
    bool: "true or false",
    str: "text",
    Path: "a path",
    type(None): "null",
    **dict.fromkeys(_LISTS, "a list"),
    **dict.fromkeys((dict, Mapping), "a mapping"),
}


def alternatives(annotation: Any) -> tuple[Any, ...]:
    """The members of a union, or the annotation alone."""
    is_union = get_origin(annotation) in (typing.Union, types.UnionType)
    return get_args(annotation) if is_union else (annotation,)


def item_type(annotation: Any) -> Any:
    """The item type if the annotation admits a list, else None."""
    for option in alternatives(annotation):
        if (get_origin(option) or option) in _LISTS:
            items = tuple(item for item in get_args(option) if item is not ...)
            return typing.Union[items] if items else Any  # noqa: UP007
    return None


def conform(value: Any, annotation: Any) -> Any:
    """Return `value` as the plain JSON value that `annotation` calls for, or raise TypeError."""
    # An exact match wins over a conversion: for `int | float`, 1 is a count and 1.0 a fraction.
    for convert in (False, True):
        for option in alternatives(annotation):
            try:
                return _conform_to(value, option, convert)
            except TypeError:
                continue
    raise TypeError(value)


def _conform_to(value: Any, option: Any, convert: bool) -> Any:
    kind = get_origin(option) or option
    is_number = isinstance(value, numbers.Real) and not isinstance(value, bool)
    if kind is Literal:
        if any(value == choice and type(value) is type(choice) for choice in get_args(option)):
            return value
    elif isinstance(kind, EnumType):
        for name, member in option.__members__.items():
            if value in (member, name, member.value):
                return name
    elif kind is int:
        if is_number and (isinstance(value, numbers.Integral) or (convert and value % 1 == 0)):
            return int(value)
    elif kind is float:
        if is_number and math.isfinite(value) and (convert or isinstance(value, float)):
            return float(value)
    elif kind is str:
        if isinstance(value, str) or (convert and isinstance(value, numbers.Real)):
            return str(value)
    elif kind is Path:
        if isinstance(value, str | os.PathLike) and value != "":
            # Absolute, so that a stored config still names the file from another folder.
            return os.path.abspath(os.path.expanduser(value))  # noqa: PTH100, PTH111
    elif kind in _LISTS:
        if isinstance(value, list | tuple):
            return [conform(item, item_type(option)) for item in value]
        if convert and value is not None:
            return [conform(value, item_type(option))]
    elif kind in (dict, Mapping):
        if isinstance(value, Mapping):
            return dict(value)
    elif kind not in (bool, type(None)) or isinstance(value, kind):
        return value
    raise TypeError(value)


def as_declared(value: Any, annotation: Any) -> Any:
    """A conformed value in the type that JSON lacks, if one is declared: path, enum or tuple."""
    for option in alternatives(annotation):
        kind = get_origin(option) or option
        if kind is Path and isinstance(value, str):
            return Path(value)
        if isinstance(kind, EnumType) and value in _words(option):
            return option[value]
        if kind in _LISTS and isinstance(value, list):
            items = [as_declared(item, item_type(option)) for item in value]
            return tuple(items) if kind is tuple else items
    return value


def type_name(annotation: Any, bounds: str = "") -> str:
    """`bounds` qualifies the numbers: "a number (above 0), scale or auto"."""
    names: list[str] = []
    last_number = None
    for option in alternatives(annotation):
        if words := _words(option):
            names += words
        else:
            if option in (int, float) or item_type(option):
                last_number = len(names)
            names.append(_NAMES.get(get_origin(option) or option, "any value"))
    if bounds and last_number is not None:
        names[last_number] += f" ({bounds})"
    return " or ".join(filter(None, [", ".join(names[:-1]), names[-1]]))


def choices(annotation: Any) -> list[str]:
    """The fixed words that a type admits, as they are typed."""
    words: list[str] = []
    for option in alternatives(annotation):
        words += ["true", "false"] if option is bool else _words(option)
    return words


def _words(option: Any) -> list[str]:
    if isinstance(option, EnumType):
        return list(option.__members__)
    return list(map(spell, get_args(option))) if get_origin(option) is Literal else []
