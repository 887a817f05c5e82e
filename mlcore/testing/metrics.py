"""The checks of a metric."""

import math
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np

from mlcore.components.declaration import Component
from mlcore.components.metrics import needs, why_unsuitable
from mlcore.dataset import Array
from mlcore.testing.trial import Checks, Trial, require

_ROWS = 120


@dataclass(frozen=True)
class Sample:
    """Actual values, and what a fair and a poor model give the metric for them."""

    actual: Array
    fair: Array
    poor: Array

    def __getitem__(self, rows: Array) -> Self:
        return replace(self, **{name: values[rows] for name, values in vars(self).items()})


def samples(metric: Component) -> Iterator[tuple[str, Sample]]:
    random = np.random.RandomState(0)
    if not why_unsuitable(metric, 0):
        actual: Array = random.uniform(10, 20, _ROWS)
        errors = random.uniform(-1, 1, (2, _ROWS))
        yield " on numbers", Sample(actual, actual + errors[0], actual + 8 * errors[1])
    for classes in (count for count in (2, 3) if not why_unsuitable(metric, count)):
        actual = random.permutation(_ROWS) % classes
        given = []
        for skill in (1.5, -0.5):
            odds = np.exp(skill * np.eye(classes)[actual] + random.normal(size=(_ROWS, classes)))
            shares = odds / odds.sum(axis=1, keepdims=True)
            given.append(shares.argmax(axis=1) if needs(metric) == "predicted" else shares)
        yield f" on {classes} classes", Sample(actual, *given)


def _call(trial: Trial, function: Callable[..., Any], actual: Array, given: Array) -> Any:
    asked = {"positive": 1} if "positive" in trial.component.arguments else {}
    return function(actual, given, **asked)


def _value(trial: Trial, actual: Array, given: Array) -> float:
    """NaN where the metric is undefined."""
    value = _call(trial, trial.component.factory, actual.copy(), given.copy())
    require(np.ndim(value) == 0, "it must return one number, or None where it is undefined")
    return math.nan if value is None else float(value)


def _runs(trial: Trial, sample: Sample) -> None:
    value = _value(trial, sample.actual, sample.fair)
    require(math.isfinite(value), f"it gives {value} for an ordinary model")


def _inputs_unchanged(trial: Trial, sample: Sample) -> None:
    actual, given = sample.actual.copy(), sample.fair.copy()
    _call(trial, trial.component.factory, actual, given)
    require(
        np.array_equal(actual, sample.actual) and np.array_equal(given, sample.fair),
        "it changed its arguments, which the other metrics share",
    )


def _row_order(trial: Trial, sample: Sample) -> None:
    shuffled = sample[np.random.RandomState(0).permutation(_ROWS)]
    first, second = (_value(trial, each.actual, each.fair) for each in (sample, shuffled))
    require(math.isclose(first, second), "it gives the same rows another value in another order")


def _direction(trial: Trial, sample: Sample) -> None:
    fair, poor = (_value(trial, sample.actual, given) for given in (sample.fair, sample.poor))
    lower_is_better = trial.component.traits.lower_is_better
    require(
        fair < poor if lower_is_better else fair > poor,
        f"a fair model gets {fair:.4g} and a poor one {poor:.4g}, so rank_by would choose the "
        f"poor one; declare @mlcore.traits(lower_is_better={not lower_is_better})",
    )


def _bounds(trial: Trial, sample: Sample) -> None:
    low, high = trial.component.traits.bounds
    for given in (sample.fair, sample.poor):
        value = _value(trial, sample.actual, given)
        require(low <= value <= high, f"it gives {value:.4g}, outside its declared bounds")


def _small_folds(trial: Trial, sample: Sample) -> None:
    """A fold may hold one row, or one class. The metric may be undefined there, but not raise."""
    for rows in (np.array([0]), sample.actual == sample.actual[0]):
        with np.errstate(all="ignore"):
            _value(trial, sample.actual[rows], sample.fair[rows])


def _by_row(trial: Trial, sample: Sample) -> None:
    if by_row := trial.component.traits.by_row:
        each = np.asarray(_call(trial, by_row, sample.actual, sample.fair), float)
        require(each.shape == (_ROWS,), "by_row must give one number for each row")
        without = (sample[np.arange(_ROWS) != row] for row in range(_ROWS))
        effects = -_ROWS * np.array([_value(trial, rest.actual, rest.fair) for rest in without])
        require(
            np.std(each - effects) <= 0.2 * np.std(effects),
            "by_row does not say how much each row moves the metric, so intervals would be wrong",
        )


CHECKS: Checks = {
    "runs": _runs,
    "inputs_unchanged": _inputs_unchanged,
    "row_order": _row_order,
    "direction": _direction,
    "bounds": _bounds,
    "small_folds": _small_folds,
    "by_row": _by_row,
}
