"""Metrics of predicted numbers."""

import math

import numpy as np

from mlcore import Array, traits


def _root_mean_square(values: Array) -> float:
    # Squares are taken of scaled values, which neither overflow nor vanish.
    scale = np.abs(values).max() or 1.0
    return float(scale * np.sqrt(np.mean((values / scale) ** 2)))


def _centred(actual: Array) -> Array:
    # Without the shift, rounding in the mean would give a constant target some spread.
    shifted: Array = actual - actual[0]
    return shifted - float(shifted.mean())


def _r2_by_row(actual: Array, predicted: Array) -> Array:
    centred = _centred(actual)
    if not (spread := _root_mean_square(centred)):
        return np.zeros(len(actual))
    errors: Array = ((actual - predicted) / spread) ** 2
    return float(errors.mean()) * (centred / spread) ** 2 - errors


@traits(tasks=["regression"], bounds=(-math.inf, 1), per_fold="over_time", by_row=_r2_by_row)
def r2(actual: Array, predicted: Array) -> float | None:
    """The share of the target's variance that the model explains; guessing the mean gives 0."""
    if len(actual) < 2:
        return None
    error, spread = rmse(actual, predicted), _root_mean_square(_centred(actual))
    return float(1 - np.square(error / spread)) if spread else float(error == 0)


def _rmse_by_row(actual: Array, predicted: Array) -> Array:
    size = rmse(actual, predicted) or 1.0
    halves: Array = size * ((actual - predicted) / size) ** 2 / 2
    return halves


@traits(tasks=["regression"], lower_is_better=True, bounds=(0, math.inf), by_row=_rmse_by_row)
def rmse(actual: Array, predicted: Array) -> float:
    """The root of the mean squared error, in the target's unit; large errors count most."""
    return _root_mean_square(actual - predicted)


def _absolute_errors(actual: Array, predicted: Array) -> Array:
    errors: Array = np.abs(actual - predicted)
    return errors


@traits(tasks=["regression"], lower_is_better=True, bounds=(0, math.inf), by_row=_absolute_errors)
def mae(actual: Array, predicted: Array) -> float:
    """The mean absolute error, in the target's unit."""
    return float(_absolute_errors(actual, predicted).mean())


METRICS = (r2, rmse, mae)
