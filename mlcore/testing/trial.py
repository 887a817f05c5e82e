"""Run a list of checks on one component."""

from collections.abc import Callable, Collection, Iterable, Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Any, Self, TypeAlias

import numpy as np

from mlcore.components.context import Context
from mlcore.components.declaration import Component
from mlcore.components.discovery import load_plugins
from mlcore.components.registry import Registry
from mlcore.dataset import Array, Dataset, Schema
from mlcore.errors import InputError, describe_error
from mlcore.parameters.parameter import Kind
from mlcore.testing.samples import sample_datasets

Subject: TypeAlias = str | Callable[..., Any]
ROUNDING = 1e-7


class ConformanceError(AssertionError):
    """A component broke a promise; `check` names the check that found it."""

    def __init__(self, message: str, check: str = "") -> None:
        super().__init__(message)
        self.check = check


@dataclass(frozen=True)
class Trial:
    """A component with the parameters under test."""

    name: str
    component: Component
    parameters: dict[str, Any]
    registry: Registry
    skip: Collection[str]

    @classmethod
    def of(
        cls,
        kind: str,
        subject: Subject,
        parameters: Mapping[str, Any] | None,
        skip: Collection[str],
    ) -> Self:
        registry = load_plugins().registry
        if isinstance(subject, str):
            name, component = subject, registry.get(kind, subject)
        else:
            # Under a name of its own, since the factory may be registered as well.
            name, component = subject.__name__, Component(kind, f"{subject.__name__}()", subject)
            registry.add(component)
        return cls(name, component, dict(parameters or {}), registry, skip)

    @property
    def kind(self) -> Any:
        return self.component.kind

    def run(self, checks: "Checks", samples: Iterable[tuple[str, Any]]) -> None:
        """Each sample comes with the words that name it in a failure: " on images"."""
        for where, sample in samples:
            for check, run in {"summary": _has_summary, **checks}.items():
                try:
                    if check not in self.skip:
                        run(self, sample)
                except Exception as error:
                    why = (
                        str(error) if isinstance(error, ConformanceError) else describe_error(error)
                    )
                    message = f"{self.kind} {self.name} fails the check {check!r}{where}: {why}"
                    raise ConformanceError(message, check) from error

    def build(self, data: Dataset | None, schema: Schema | None = None, **changed: Any) -> Any:
        """Build it anew, as an experiment on `data` would."""
        context = Context(self.registry, 0, schema or (data.schema if data else Schema()))
        choice = {"name": self.component.name, **self.parameters, **changed}
        return context.build(self.kind, choice, data)


Check: TypeAlias = Callable[[Trial, Any], None]
Checks: TypeAlias = Mapping[str, Check]
"""By name; each takes the trial and the sample, which is None for a dataset."""


def require(promise: object, otherwise: str) -> None:
    if not promise:
        raise ConformanceError(otherwise)


def agree(first: Array, second: Array, tolerance: float = ROUNDING) -> bool:
    """Equal, or for fractions equal to within `tolerance` times the largest of them."""
    if first.shape != second.shape or "f" not in (first.dtype.kind, second.dtype.kind):
        return np.array_equal(first, second)
    if np.dtype(np.float32) in (first.dtype, second.dtype):
        tolerance = max(tolerance, 1e-4)
    largest = np.abs(second[np.isfinite(second)]).max(initial=0)
    return np.allclose(first, second, rtol=0, atol=tolerance * largest, equal_nan=True)


def run_checks(
    kind: Kind,
    checks: Checks,
    subject: Subject,
    parameters: Mapping[str, Any] | None,
    data: Dataset | None,
    skip: Collection[str],
) -> None:
    trial = Trial.of(kind, subject, parameters, skip)
    trial.registry.check(kind, {"name": trial.component.name, **trial.parameters})
    trial.run(checks, _samples(trial, data, checks.get("runs")))


def _samples(
    trial: Trial, data: Dataset | None, runs: Check | None
) -> Iterator[tuple[str, Dataset | None]]:
    """The given data, else every sample that the component does not refuse."""
    if data or trial.kind == "dataset":
        yield "", data
        return
    # Feature steps often halve an image, and models are checked best on few columns.
    side = 8 if trial.kind == "features" else 5
    samples = list(sample_datasets(trial.component.traits.tasks, side))
    if runs and _needs_images(trial, samples[-1][1], runs):
        samples = [(name, sample) for name, sample in samples if sample.schema.image_shape]
    refusals = []
    for description, sample in samples:
        try:
            trial.build(sample)
        except InputError as error:
            refusals.append(error)
        else:
            yield f" on {description}", sample
    if len(refusals) == len(samples):
        raise InputError(f"No sample dataset suits the component, so pass data=. {refusals[0]}")


def _needs_images(trial: Trial, images: Dataset, runs: Check) -> bool:
    """Whether it runs on pixels only while they have a shape."""

    def works(data: Dataset) -> bool:
        with suppress(Exception):
            runs(trial, data)
            return True
        return False

    shapeless = replace(images, schema=replace(images.schema, image_shape=None))
    return not works(shapeless) and works(images)


def _has_summary(trial: Trial, _: Dataset | None) -> None:
    require(trial.component.summary, "it needs a docstring, whose first line --help shows")
