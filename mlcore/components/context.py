"""What the framework tells a component while building it."""

from __future__ import annotations

import copy
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

from mlcore.dataset import Dataset, Schema
from mlcore.errors import InputError
from mlcore.labels import as_number
from mlcore.parameters.parameter import Kind

if TYPE_CHECKING:
    from mlcore.components.registry import Registry

_METHODS = {"features": ("fit", "transform"), "model": ("fit", "predict")}


@dataclass(frozen=True)
class Use:
    """Returned by a feature step that only chooses another; the choice is printed and stored."""

    name: str


@dataclass(frozen=True)
class Context:
    """Given to any component with a `context` argument. It holds no rows, so it cannot leak."""

    registry: Registry = field(repr=False)
    seed: int = 0
    schema: Schema = field(default_factory=Schema)
    """The component's input: for a model, the columns that the feature step puts out."""
    scale_matters: bool = False
    """Whether the experiment's model needs columns on comparable scales."""
    notes: list[str] = field(default_factory=list)

    def note(self, text: str) -> None:
        """Add a line to the run's notes, once."""
        if text not in self.notes:
            self.notes.append(text)

    def with_schema(self, schema: Schema) -> Context:
        return replace(self, schema=schema)

    def build(
        self, kind: Kind, choice: str | Mapping[str, Any], data: Dataset | None = None
    ) -> Any:
        """Build a component from its name, or from a mapping of `name` and parameters."""
        return self.build_resolved(kind, choice, data)[0]

    def build_resolved(
        self, kind: Kind, choice: str | Mapping[str, Any], data: Dataset | None = None
    ) -> tuple[Any, dict[str, Any]]:
        """Like `build`, and also return the config of what was built, after any `Use`."""
        config = self.registry.check(kind, choice)
        component = self.registry.get(kind, config["name"])
        if kind != "dataset" and self.schema.task not in component.traits.tasks:
            raise InputError(self._wrong_task(kind, component.name))
        if (kind, component.name) in self.registry.replaced:
            self.note(
                f"{kind}={component.name} comes from the plugin {Path(component.provider).name}, "
                "in place of the built-in one of that name."
            )
        built = component.call(config, context=self, data=data)
        if isinstance(built, Use):
            return self.build_resolved(kind, built.name, data)
        if kind in _METHODS:
            _require_estimator(built, f"{kind}={component.name}", _METHODS[kind])
        return self._seeded_copy(built) if hasattr(built, "get_params") else built, config

    def _seeded_copy(self, estimator: Any) -> Any:
        """A copy, since a factory may return one object to every fold and every seed."""
        shared = (self, self.schema, self.schema.columns, self.schema.classes)
        estimator = copy.deepcopy(estimator, {id(kept): kept for kept in shared})
        unseeded = {
            key: self.seed
            for key, value in estimator.get_params().items()
            if key.rpartition("__")[2] == "random_state" and value is None
        }
        if unseeded:
            estimator.set_params(**unseeded)
        return estimator

    def _wrong_task(self, kind: Kind, name: str) -> str:
        task = self.schema.task
        held, needed = ("numbers", "classes") if task == "regression" else ("classes", "numbers")
        fitting = [c.name for c in self.registry.components(kind) if task in c.traits.tasks]
        other = "regression" if task == "classification" else "classification"
        message = (
            f"{kind}={name} needs a target of {needed}, but {self.schema.target} holds {held}. "
            f"For {task}, choose from: {', '.join(fitting)}."
        )
        if all(as_number(label) is not None for label in self.schema.classes):
            message += f" For your own data, task={other} reads it as {needed}."
        return message


def _require_estimator(built: Any, choice: str, methods: tuple[str, ...]) -> None:
    # Asked of the class, since some estimators hide `predict` until they are fitted.
    if not all(hasattr(type(built), method) or hasattr(built, method) for method in methods):
        raise TypeError(f"{choice} must give an object with {' and '.join(methods)}, not {built!r}")
    if isinstance(built, type):
        raise TypeError(f"{choice} gave a class; return an instance, {built.__name__}()")
