"""Scoring every threshold of one column as a test for one class against the rest."""

from dataclasses import dataclass
from typing import Self

import numpy as np

import mlcore

NO_TEST = -1
"""The score where a column offers no threshold."""


@dataclass(frozen=True)
class Levels:
    """A column's distinct values in order. Each but the last is a threshold."""

    values: mlcore.Array
    of_row: mlcore.Array
    """Each row's position in `values`."""
    up_to: mlcore.Array
    """How many rows are at or below each value."""

    @classmethod
    def of(cls, column: mlcore.Array) -> Self:
        if column.dtype == np.uint8:
            # Counting bytes is several times as fast as sorting them.
            cells = column.astype(np.intp)
            counts = np.bincount(cells)
            values = np.flatnonzero(counts)
            of_row, counts = (np.cumsum(counts > 0) - 1)[cells], counts[values]
        else:
            values, of_row, counts = np.unique(
                column.astype(np.float64), return_inverse=True, return_counts=True
            )
        return cls(values, of_row, counts.cumsum())


@dataclass(frozen=True)
class Choice:
    """A chosen test, or one for each row; the fields are then arrays."""

    score: mlcore.Array
    """How many training rows it gets right."""
    level: mlcore.Array
    direct: mlcore.Array


class Tests:
    """The direct and the reversed test at each threshold, for the class of the rows `members`.

    A test's key packs its score, its level and its direction into one integer, so that the largest
    key is the best test with ties going to the highest threshold, then to direct.
    """

    def __init__(self, levels: Levels, members: mlcore.Array) -> None:
        self.levels, self.members = levels, members
        size, rows = len(levels.values), len(levels.of_row)
        self.members_up_to = np.bincount(levels.of_row[members], minlength=size).cumsum()
        direct_score = (len(members) + levels.up_to - 2 * self.members_up_to)[:-1]
        self._point = 2 * size
        place = 2 * np.arange(size - 1)
        self._direct = direct_score * self._point + place + 1
        self._reversed = (rows - direct_score) * self._point + place

    def best(self) -> Choice:
        return self._unpack(np.maximum(self._direct, self._reversed).max(initial=NO_TEST))

    def best_without_each_row(self) -> Choice:
        """Without a row, the tests that had it right lose a point, and its value may vanish."""
        level, up_to = self.levels.of_row, self.levels.up_to
        alone = (np.diff(up_to, prepend=0) == 1)[level]
        # Tests before `end` have the row above their threshold; those from `start` on do not.
        # Without the only row at the top, the value below is the largest and so no threshold.
        end = np.maximum(level - (alone & (level == len(up_to) - 1)), 0)
        start = np.minimum(level + alone, len(up_to) - 1)
        is_member = np.zeros(len(level), bool)
        is_member[self.members] = True
        keys = np.full(len(level), NO_TEST)
        for tests, right_above in ((self._direct, is_member), (self._reversed, ~is_member)):
            before = np.maximum.accumulate(np.append(NO_TEST, tests))
            onward = np.maximum.accumulate(np.append(NO_TEST, tests[::-1]))[::-1]
            keys = np.maximum(keys, before[end] - self._point * right_above)
            keys = np.maximum(keys, onward[start] - self._point * ~right_above)
        return self._unpack(keys)

    def side(self, level: mlcore.Array, above: mlcore.Array) -> tuple[mlcore.Array, mlcore.Array]:
        """How many members, and how many rows, are on one side of a threshold."""
        members, rows = self.members_up_to[level], self.levels.up_to[level]
        return (
            np.where(above, len(self.members) - members, members),
            np.where(above, len(self.levels.of_row) - rows, rows),
        )

    def _unpack(self, key: mlcore.Array) -> Choice:
        score, place = divmod(key, self._point)
        return Choice(score, place // 2, place % 2 == 1)
