"""A component's declaration, read from the signature of the function or class that builds it."""

import inspect
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import Annotated, Any, Literal, TypeAlias, TypeVar, get_args, get_origin, get_type_hints

from mlcore.dataset import Task
from mlcore.errors import InputError, suggest
from mlcore.spelling import spell
from mlcore.values import alternatives, conform, type_name

Kind: TypeAlias = Literal["dataset", "features", "model", "evaluator"]
KINDS: tuple[Kind, ...] = get_args(Kind)
REQUIRED: Any = inspect.Parameter.empty
_SUPPLIED = ("context", "data")
_Factory = TypeVar("_Factory", bound=Callable[..., Any])


@dataclass(frozen=True)
class Parameter:
    """Help and bounds for a parameter: `k: Annotated[int, Parameter("voters", minimum=1)] = 5`."""

    help: str = ""
    minimum: float | None = None
    maximum: float | None = None
    above: float | None = None
    """An exclusive minimum."""
    one_pass: bool = False
    """A sweep hands all values to the model together; see `PredictsVariants`."""
    names_component: Kind | None = None
    """The value is a component of this kind, or a list of them: a name, or a mapping with one."""


@dataclass(frozen=True)
class Traits:
    tasks: tuple[Task, ...] = ("classification", "regression")
    scale_matters: bool = False


def traits(
    *, tasks: Sequence[Task] = Traits.tasks, scale_matters: bool = False
) -> Callable[[_Factory], _Factory]:
    """Declare which tasks a component serves, and whether a model needs comparable columns."""

    def declare(factory: _Factory) -> _Factory:
        factory.__mlcore_traits__ = Traits(tuple(tasks), scale_matters)  # type: ignore[attr-defined]
        return factory

    return declare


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
        raise InputError(f"{key}={spell(value)} is not valid: it must be {self.expected}.")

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
    def summary(self) -> str:
        return (inspect.getdoc(self.factory) or "").partition("\n")[0]

    @property
    def traits(self) -> Traits:
        return getattr(self.factory, "__mlcore_traits__", Traits())

    @cached_property
    def arguments(self) -> Mapping[str, inspect.Parameter]:
        return dict(inspect.signature(self.factory).parameters)

    @cached_property
    def settings(self) -> Mapping[str, Setting]:
        annotated = self.factory.__init__ if inspect.isclass(self.factory) else self.factory
        hints = get_type_hints(annotated, include_extras=True)
        return {
            name: _read_setting(name, hints.get(name, Any), argument.default)
            for name, argument in self.arguments.items()
            if name not in _SUPPLIED
            and argument.kind in (argument.POSITIONAL_OR_KEYWORD, argument.KEYWORD_ONLY)
        }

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
        for name, setting in self.settings.items():
            value = values[name]
            is_path = isinstance(value, str) and Path in alternatives(setting.annotation)
            arguments[name] = Path(value) if is_path else value
        return self.factory(*positional, **arguments)


def _read_setting(name: str, hint: Any, default: Any) -> Setting:
    details = Parameter()
    if get_origin(hint) is Annotated:
        hint, *extras = get_args(hint)
        for extra in extras:
            if isinstance(extra, Parameter):
                details = extra
            elif isinstance(extra, str):
                details = replace(details, help=extra)
    return Setting(name, hint | None if default is None else hint, default, details)
