"""What a finished run was scored on."""

import copy

from mlcore.storage.predictions import PredictionTable
from mlcore.storage.records import FoldSummary
from mlcore.storage.result import Result


def scored_folds(result: Result) -> list[FoldSummary]:
    """The folds behind the headline: all but a learning curve's smaller sizes."""
    return [fold for fold in result.folds if fold["scored"]]


def borrow_predictions(result: Result) -> PredictionTable:
    """The predictions, not cached on the result, so that memory stays flat over a long sweep."""
    return copy.copy(result).predictions
