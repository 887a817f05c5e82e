"""A component's declaration, read from the signature of the function or class that builds it."""

import inspect
import json
import math
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, fields, is_dataclass, replace
from enum import Enum
from functools import cached_property, partial
from numbers import Real
from pathlib import Path
from types import SimpleNamespace
from typing import Annotated, Any, Literal, TypeVar, get_args, get_origin, get_type_hints

from mlcore.dataset import Array, Task
from mlcore.errors import InputError, suggest
from mlcore.parameters.annotations import as_declared, conform, item_type, type_name
from mlcore.parameters.parameter import Parameter
from mlcore.parameters.spelling import shell_argument, spell

REQUIRED: Any = inspect.Parameter.empty
_SUPPLIED = ("context", "data")
_Factory = TypeVar("_Factory", bound=Callable[..., Any])


@dataclass(frozen=True, kw_only=True)
class Traits:
    """What a signature cannot say, as a decorator: `@mlcore.traits(tasks=["regression"])`.

    Where a model's trait depends on its parameters, it is a function of their values by name.
    """

    tasks: Sequence[Task] = ("classification", "regression")

    # Of models and feature steps.
    scale_matters: bool | Callable[[Mapping[str, Any]], bool] = False
    """It needs columns on comparable scales."""
    thread_safe: bool | Callable[[Mapping[str, Any]], bool] = False
    """It may be fitted on several folds at once, in threads."""
    most_rows: int | Callable[[Mapping[str, Any]], int | None] | None = None
    """Beyond this many rows a model takes minutes, so a leaderboard leaves it out."""
    fewest_rows: Callable[[Mapping[str, Any]], int] | None = None
    """On fewer rows a model cannot be fitted with these values, so a leaderboard leaves it out."""
    default_scaler: bool = False
    """The feature step that is added where scale matters and the columns differ in unit."""

    # Of metrics.
    lower_is_better: bool = False
    bounds: tuple[float, float] = (-math.inf, math.inf)
    """The least and the most that it can be, which its interval respects."""
    per_fold: bool | Literal["over_time"] = False
    """It is the mean of its values in the folds, not one value of the pooled rows."""
    by_row: Callable[..., Array] | None = None
    """From its arguments, each row's score or loss, which makes intervals and tests quick."""
    sample_size: Callable[..., float] | None = None
    """From its arguments, the most rows that a share rests on, if fewer than all."""
    shown: bool | Callable[[Array], bool] = True
    """Whether the terminal shows it; or a function of the classes' shares of the rows."""

    def __call__(self, factory: _Factory) -> _Factory:
        factory.__mlcore_traits__ = self  # type: ignore[attr-defined]
        return factory

    def needs_scaling(self, parameters: Mapping[str, Any]) -> bool:
        return _holds(self.scale_matters, parameters)

    def is_thread_safe(self, parameters: Mapping[str, Any]) -> bool:
        return _holds(self.thread_safe, parameters)


def _holds(trait: bool | Callable[[Mapping[str, Any]], bool], values: Mapping[str, Any]) -> bool:
    return trait(values) if callable(trait) else trait


traits = Traits


@dataclass(frozen=True)
class Setting:
    """One declared parameter."""

    name: str
    annotation: Any
    default: Any
    details: Parameter

    @property
    def expected(self) -> str:
        """What would work: "a whole number (at least 1)"."""
        limits = self.details
        bounds = {"at least": limits.minimum, "above": limits.above, "at most": limits.maximum}
        parts = [f"{word} {bound:,.12g}" for word, bound in bounds.items() if bound is not None]
        return type_name(self.annotation, " and ".join(parts))

    def check(self, value: Any, key: str) -> Any:
        """Return the value in its declared type, or raise an `InputError` that names `key`."""
        if value is REQUIRED:
            raise InputError(f"{key} is required: {self.details.help or self.expected}.")
        try:
            conformed = conform(value, self.annotation)
            if self._within_bounds(conformed):
                return conformed
        except TypeError:
            pass
        message = f"{key}={spell(value)} is not valid: it must be {self.expected}."
        if isinstance(value, list) and len(value) > 1 and item_type(self.annotation) is None:
            message += f" To try each, run a sweep: -m {shell_argument(key, spell(value)[1:-1])}"
        raise InputError(message)

    def _within_bounds(self, value: Any) -> bool:
        if isinstance(value, list):
            return all(map(self._within_bounds, value))
        limits = self.details
        return not isinstance(value, int | float) or not (
            (limits.minimum is not None and value < limits.minimum)
            or (limits.maximum is not None and value > limits.maximum)
            or (limits.above is not None and value <= limits.above)
        )


@dataclass(frozen=True)
class Component:
    """A named factory. `kind` is the config section that holds its parameters."""

    kind: str
    name: str
    factory: Callable[..., Any]
    provider: str = "mlcore"
    package: str = "mlcore"
    """The top-level module of the plugin that announced it."""

    @property
    def is_built_in(self) -> bool:
        return self.provider == "mlcore-experiments"

    @property
    def summary(self) -> str:
        return (inspect.getdoc(self.factory) or "").partition("\n")[0]

    @property
    def traits(self) -> Traits:
        return getattr(self.factory, "__mlcore_traits__", Traits())

    @cached_property
    def arguments(self) -> Mapping[str, inspect.Parameter]:
        return dict(inspect.signature(self.factory).parameters)

    @cached_property
    def _defaults(self) -> dict[str, Any]:
        defaults = {
            name: argument.default
            for name, argument in self.arguments.items()
            if name not in _SUPPLIED
            and argument.kind in (argument.POSITIONAL_OR_KEYWORD, argument.KEYWORD_ONLY)
        }
        for field in fields(self.factory) if is_dataclass(self.factory) else ():
            if field.name in defaults and callable(field.default_factory):
                defaults[field.name] = field.default_factory()
        return defaults

    @cached_property
    def _option_groups(self) -> dict[str, "Component"]:
        """The required arguments that are dataclasses: their fields count as parameters."""
        hints = {name: self._hint(name) for name, d in self._defaults.items() if d is REQUIRED}
        return {
            name: Component(self.kind, self.name, hint)
            for name, hint in hints.items()
            if isinstance(hint, type) and is_dataclass(hint)
        }

    @cached_property
    def settings(self) -> Mapping[str, Setting]:
        """The parameters that a config sets; one with a function for a default keeps it."""
        found: dict[str, Setting] = {}
        for name, default in self._defaults.items():
            if name in self._option_groups:
                found |= self._option_groups[name].settings
            elif default is REQUIRED or _fits_a_config(default):
                found[name] = _read_setting(name, self._hint(name), default)
        return found

    def _hint(self, name: str) -> Any:
        """Resolved alone, since other annotations may name what only a type checker imports."""
        function = self.factory.func if isinstance(self.factory, partial) else self.factory
        function = inspect.unwrap(function.__init__ if inspect.isclass(function) else function)
        alone = SimpleNamespace(__annotations__={name: self.arguments[name].annotation})
        return get_type_hints(alone, getattr(function, "__globals__", {}), include_extras=True)[
            name
        ]

    def check(self, values: Mapping[str, Any], path: str | None = None) -> dict[str, Any]:
        """Return every parameter's value, with defaults filled in; `path` prefixes error keys."""
        prefix = self.kind if path is None else path
        for name in values:
            if name not in self.settings:
                hint = suggest(name, self.settings)
                raise InputError(f"{self.kind} {self.name} has no parameter {name}. {hint}")
        return {
            name: setting.check(values.get(name, setting.default), f"{prefix}.{name}".lstrip("."))
            for name, setting in self.settings.items()
        }

    def call(self, values: Mapping[str, Any], *positional: Any, **supplied: Any) -> Any:
        """Call the factory with checked values, and with whichever of `supplied` it asks for."""
        arguments = {name: value for name, value in supplied.items() if name in self.arguments}
        for name in self._defaults:
            if name in self._option_groups:
                arguments[name] = self._option_groups[name].call(values)
            elif name in self.settings:
                arguments[name] = as_declared(values[name], self.settings[name].annotation)
        return self.factory(*positional, **arguments)


def _fits_a_config(default: Any) -> bool:
    def as_text(value: object) -> str:
        if isinstance(value, Path | Enum | Real):
            return str(value)
        raise TypeError

    try:
        json.dumps(default, allow_nan=False, default=as_text)
    except (TypeError, ValueError):
        return False
    return True


def _read_setting(name: str, hint: Any, default: Any) -> Setting:
    details = Parameter()
    if hint is inspect.Parameter.empty:
        # A number or a text says too little: `gamma="scale"` also takes 0.1.
        told = (kind for kind in (bool, tuple, Path) if isinstance(default, kind))
        hint = type(default) if isinstance(default, Enum) else next(told, Any)
    if isinstance(default, Enum):
        default = default.name
    if get_origin(hint) is Annotated:
        hint, *extras = get_args(hint)
        for extra in extras:
            if isinstance(extra, Parameter):
                details = extra
            elif isinstance(extra, str):
                details = replace(details, help=extra)
    return Setting(name, hint | None if default is None else hint, default, details)
