"""Dividing the training rows into cells, whose boxes let a query skip them whole."""

import numpy as np

from mlcore import Array

_CELL_ROWS = 512
_MOST_CELLS = 256
_BOX_SIDES = 8


def cell_count(rows: int, k: int) -> int:
    """A power of two that leaves each cell several times k rows, or else 1."""
    # Each further round sorts the k rows again, so a large k wants few rounds.
    least = max(_CELL_ROWS, 4 * k, min(k * _CELL_ROWS // 8, 16 * _CELL_ROWS))
    most = min(_MOST_CELLS, rows // least)
    return 1 << max(0, most.bit_length() - 1)


class Boxes:
    """Points halved again and again at a median, and each part's extent in the widest columns."""

    def __init__(self, points: Array, count: int) -> None:
        self.sides = _spread(points).argsort()[-_BOX_SIDES:]
        columns = np.ascontiguousarray(points[:, self.sides].T)
        self.cells = [np.arange(len(points))]
        while len(self.cells) < count:
            self.cells = [half for cell in self.cells for half in _halve(cell, columns)]
        members = [columns.take(cell, axis=1) for cell in self.cells]
        self.low = np.array([values.min(axis=1) for values in members])
        self.high = np.array([values.max(axis=1) for values in members])

    def squared_gaps(self, points: Array) -> Array:
        """From each box to each point: shape (cells, points)."""
        total = np.zeros((len(self.cells), len(points)), points.dtype)
        for side, low, high in zip(self.sides, self.low.T, self.high.T, strict=True):
            values = np.ascontiguousarray(points[:, side])
            total += np.maximum(np.maximum(low[:, None] - values, values - high[:, None]), 0) ** 2
        return total


def _halve(cell: Array, columns: Array) -> list[Array]:
    widest = _spread(columns.take(cell[:: 1 + len(cell) // 128], axis=1).T).argmax()
    middle = len(cell) // 2
    ordered = cell[columns[widest].take(cell).argpartition(middle)]
    return [ordered[:middle], ordered[middle:]]


def _spread(points: Array) -> Array:
    spread: Array = points[:: 1 + len(points) // 512].var(axis=0)
    return spread
