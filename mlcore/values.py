"""Check a config value against a declared type, and name that type for people."""

import math
import numbers
import os
import types
import typing
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any, Literal, get_args, get_origin

from mlcore.spelling import spell

_NAMES = {
    int: "a whole number",
    float: "a number",
    bool: "true or false",
    str: "text",
    Path: "a path",
    list: "a list",
    dict: "a mapping",
    type(None): "null",
}


def alternatives(annotation: Any) -> tuple[Any, ...]:
    """The members of a union, or the annotation alone."""
    is_union = get_origin(annotation) in (typing.Union, types.UnionType)
    return get_args(annotation) if is_union else (annotation,)


def item_type(annotation: Any) -> Any:
    """The item type if the annotation admits a list, else None."""
    for option in alternatives(annotation):
        if (get_origin(option) or option) in (list, Sequence):
            return next(iter(get_args(option)), Any)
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
    elif kind in (list, Sequence):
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


def type_name(annotation: Any, bounds: str = "") -> str:
    """`bounds` qualifies the numbers: "a number (above 0), scale or auto"."""
    names: list[str] = []
    last_number = None
    for option in alternatives(annotation):
        if get_origin(option) is Literal:
            names.extend(map(str, get_args(option)))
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
        if get_origin(option) is Literal:
            words += map(spell, get_args(option))
        elif option is bool:
            words += ["true", "false"]
    return words
