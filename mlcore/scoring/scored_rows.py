"""The predictions that a score is taken from, and which of them are independent."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from mlcore.dataset import Array
from mlcore.scoring.prediction import Prediction

CROSS_VALIDATION_FACTOR = 2
"""How much larger a variance can be when the test rows of one fold train the models of the others.

A row then moves the score twice: through its own error, and through the errors that it causes.
"""


@dataclass(frozen=True, eq=False)
class ScoredRows:
    """Arrays of one length. A row appears once for each fold that tested it."""

    actual: Array
    prediction: Prediction
    fold: Array
    row: Array
    group: Array | None = None
    """Rows of one group, or of one stretch of time, are not independent of each other."""
    over_time: bool = False

    def __len__(self) -> int:
        return len(self.actual)

    def __getitem__(self, keep: Array | slice) -> "ScoredRows":
        arrays = self.actual[keep], self.prediction[keep], self.fold[keep], self.row[keep]
        return ScoredRows(*arrays, None if self.group is None else self.group[keep], self.over_time)

    @cached_property
    def by_fold(self) -> list[Array | slice]:
        """The positions of each fold's predictions."""
        if self.fold.min() == self.fold.max():
            return [slice(None)]
        order = np.argsort(self.fold, kind="stable")
        return [*np.split(order, np.flatnonzero(np.diff(self.fold[order])) + 1)]

    @cached_property
    def distinct_rows(self) -> int:
        return int(np.count_nonzero(np.bincount(self.row)))

    @cached_property
    def unit(self) -> Array:
        """The independent unit of each prediction, its group or else its row, numbered from 0."""
        return np.unique(self.row if self.group is None else self.group, return_inverse=True)[1]

    @cached_property
    def units(self) -> int:
        return int(self.unit.max()) + 1

    @cached_property
    def variance_factor(self) -> int:
        # Over time, no row trains a model that is tested on earlier rows.
        is_crossed = self.fold.min() < self.fold.max() and not self.over_time
        return CROSS_VALIDATION_FACTOR if is_crossed else 1


def first_folds(row: Array, fold: Array) -> Array:
    """The fold that first tested each row. Folds hold groups whole, so can stand in for them."""
    _, first, inverse = np.unique(row, return_index=True, return_inverse=True)
    return fold[first][inverse]
