"""What a model says about some rows."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from mlcore.dataset import Array

MOST_CLASS_SCORES = 25_000_000
"""Rows times classes; at eight bytes each, this many take 200 MB."""


def keeps_class_scores(rows: int, classes: int) -> bool:
    return rows * classes <= MOST_CLASS_SCORES


@dataclass(frozen=True, eq=False)
class Prediction:
    """Predicted values, and for a classifier that has them, a score for each class."""

    values: Array
    """Shape (rows,): classes or numbers."""
    class_scores: Array | None = None
    """Shape (rows, classes); higher means more likely.

    A model gives a column for each class of the `y` that it was given, in sorted order. For two
    classes, one decision value a row will do. Once checked, there is a column for each class of
    the dataset.
    """
    are_probabilities: bool = True
    """False for scores that only rank, such as an SVM's decision values."""

    def __len__(self) -> int:
        return len(self.values)

    def __getitem__(self, rows: Array | slice) -> Self:
        scores = None if self.class_scores is None else self.class_scores[rows]
        return replace(self, values=self.values[rows], class_scores=scores)

    @classmethod
    def join(cls, parts: Sequence[Self]) -> Self:
        """The rows of all parts, with class scores if every part has them."""
        if len(parts) == 1:
            return parts[0]
        values = np.concatenate([part.values for part in parts])
        scores = [part.class_scores for part in parts if part.class_scores is not None]
        if len(scores) < len(parts):
            return cls(values)
        return cls(values, np.concatenate(scores), all(part.are_probabilities for part in parts))
