"""Checking an estimator's parameters, for those who build it without a config."""

import math
from collections.abc import Callable, Mapping
from numbers import Integral, Real
from typing import Any, NamedTuple

import mlcore


class Allowed(NamedTuple):
    description: str
    accepts: Callable[[Any], bool]


def one_of(*words: str) -> Allowed:
    description = f"{', '.join(words[:-1])} or {words[-1]}"
    return Allowed(description, lambda value: isinstance(value, str) and value in words)


def is_number(value: Any) -> bool:
    return isinstance(value, Real) and math.isfinite(value)


COUNT = Allowed(
    "a whole number, at least 1", lambda value: isinstance(value, Integral) and int(value) >= 1
)


def check_parameters(model: Any, allowed: Mapping[str, Allowed]) -> None:
    """Check those of the named parameters that `model` has."""
    for name, value in vars(model).items():
        if name in allowed and not allowed[name].accepts(value):
            raise mlcore.InputError(
                f"{name}={value} is not valid: it must be {allowed[name].description}."
            )
