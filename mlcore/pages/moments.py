"""Means and deviations of every column, for groups of rows, in one pass and bounded memory."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import reduce

import numpy as np

from mlcore.dataset import Array, Dataset

_CHUNK_CELLS = 2**16
"""Small enough that a chunk's float64 copy stays in the processor's cache."""
_NO_CELLS = (np.zeros(0, np.intp),) * 2


def chunks(X: Array, rows: Array) -> Iterator[Array]:
    size = max(_CHUNK_CELLS // X.shape[1], 16)
    return (X[rows[start : start + size]] for start in range(0, len(rows), size))


@dataclass(frozen=True, eq=False)
class Moments:
    """Each field has a value for each column. Gaps are not counted."""

    count: Array
    mean: Array
    """Zero where `count` is."""
    squares: Array
    """The sum of squared differences from the mean."""
    lowest: Array
    highest: Array

    @classmethod
    def of(cls, block: Array, has_gaps: bool = False) -> "Moments":
        values = block.astype(np.float64)
        gaps = np.nonzero(np.isnan(values)) if has_gaps else _NO_CELLS
        count = len(block) - np.bincount(gaps[1], minlength=block.shape[1])
        values[gaps] = 0
        mean = values.sum(axis=0) / np.maximum(count, 1)
        values -= mean
        values[gaps] = 0
        squares = np.einsum("ij,ij->j", values, values)
        return cls(count, mean, squares, np.fmin.reduce(block), np.fmax.reduce(block))

    def __add__(self, other: "Moments") -> "Moments":
        """Those of both groups together, by the formula of Chan, Golub and LeVeque."""
        count, shift = self.count + other.count, other.mean - self.mean
        share = other.count / np.maximum(count, 1)
        return Moments(
            count,
            self.mean + shift * share,
            self.squares + other.squares + shift * (self.count * share) * shift,
            np.fmin(self.lowest, other.lowest),
            np.fmax(self.highest, other.highest),
        )

    @property
    def varies(self) -> Array:
        """Told from the extremes: rounding leaves `squares` above zero for a column of 0.1."""
        varies: Array = self.lowest < self.highest
        return varies

    @property
    def deviation(self) -> Array:
        """Of the population: the divisor is the count, not one less."""
        return np.where(self.varies, np.sqrt(self.squares / np.maximum(self.count, 1)), 0)


def pooled(groups: Iterable[Moments]) -> Moments:
    return reduce(Moments.__add__, groups)


class GroupMoments:
    """The moments of each class in each part. A target of numbers counts as one class."""

    def __init__(self, data: Dataset) -> None:
        codes = data.y if data.schema.classes else np.zeros(len(data), np.intp)
        self.by_part = [
            {
                part: _of_rows(data, rows[members])
                for part, members in (("train", ~data.is_test[rows]), ("test", data.is_test[rows]))
                if members.any()
            }
            for rows in rows_by_code(codes)
        ]
        self.by_class = [pooled(parts.values()) for parts in self.by_part]
        self.overall = pooled(self.by_class)


def rows_by_code(codes: Array) -> list[Array]:
    """The positions that hold 0, those that hold 1, and so on."""
    return np.split(np.argsort(codes, kind="stable"), np.bincount(codes).cumsum()[:-1])


def _of_rows(data: Dataset, rows: Array) -> Moments:
    return pooled(Moments.of(block, data.has_gaps) for block in chunks(data.X, rows))
