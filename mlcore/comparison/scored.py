"""What a finished run was scored on."""

import copy
from typing import Any

from mlcore.predictions import Predictions
from mlcore.result import Result


def scored_folds(result: Result) -> list[dict[str, Any]]:
    """The folds behind the headline: all but a learning curve's smaller sizes."""
    return [fold for fold in result.folds if fold["scored"]]


def borrow_predictions(result: Result) -> Predictions:
    """The predictions, not cached on the result, so that memory stays flat over a long sweep."""
    return copy.copy(result).predictions
