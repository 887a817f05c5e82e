"""Prediction intervals from a run's errors on held-out rows, as in conformal prediction."""

import math

import numpy as np

from mlcore.dataset import Array
from mlcore.errors import InputError
from mlcore.storage.integrity import require_predictions
from mlcore.storage.result import Result


def prediction_interval(result: Result, predicted: Array, level: float) -> tuple[Array, Array]:
    """The ends that hold this share of new rows' true values, if they are like the run's rows."""
    _require_held_out_errors(result, level)
    actual, held_out = result.predictions.actual, result.predictions.predicted
    if result.config["log_target"]:
        factor = math.exp(_quantile(np.log(actual / held_out), level))
        return predicted / factor, predicted * factor
    margin = _quantile(actual - held_out, level)
    return predicted - margin, predicted + margin


def _quantile(errors: Array, level: float) -> float:
    # A new row's error is as likely to fall in any of the n + 1 gaps among n errors.
    rank = math.ceil(round((len(errors) + 1) * level, 9))
    return float(np.sort(np.abs(errors))[rank - 1])


def _require_held_out_errors(result: Result, level: float) -> None:
    if not 0 < level < 1:
        raise InputError(f"interval={level} is not valid: it must be a share, such as 0.9.")
    if result.data["task"] != "regression":
        raise InputError("interval= is for a target of numbers. For classes, use proba=true.")
    if result.evaluation["on_training_rows"]:
        raise InputError(
            f"interval= needs errors on held-out rows, and run {result.id} was scored on its "
            "training rows. Run it again with evaluator=kfold."
        )
    require_predictions(result)
    rows, needed = result.evaluation["distinct_rows"], math.ceil(round(level / (1 - level), 9))
    if rows < needed:
        raise InputError(
            f"interval={level} needs at least {needed:,} held-out rows, and run {result.id} has "
            f"{rows:,}. Ask for less, or run it again with evaluator=kfold, which holds out all."
        )
