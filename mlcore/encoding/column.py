"""What the encoder of one column does."""

from collections.abc import Sequence
from typing import Protocol

import numpy as np

from mlcore.dataset import Array, Origin


class ColumnEncoder(Protocol):
    """Turns a column's `values` into a block of shape (rows, width).

    Values of categories and texts are positions in `texts`. Only the texts that training rows
    hold may be learned from, and none is kept: rows to predict bring their own.
    """

    def fit_transform(self, values: Array, texts: Sequence[str]) -> Array: ...

    def transform(self, values: Array, texts: Sequence[str]) -> Array: ...

    def columns(self, name: str, texts: Sequence[str]) -> list[tuple[str, Origin]]:
        """The name and the origin of each column of the block."""


def count_codes(values: Array) -> Array:
    """How many rows hold each code."""
    return np.bincount(values[~np.isnan(values)].astype(np.intp), minlength=1)


def most_frequent(counts: Array, most: int | None) -> Array:
    """The positions of the largest counts above zero, ascending. Ties go to the first."""
    present = np.flatnonzero(counts)
    return np.sort(present[np.argsort(-counts[present], kind="stable")[:most]])
