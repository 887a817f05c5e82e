"""Search in many dimensions: bound the costs from below, and measure the few that could win."""

from collections.abc import Iterator
from typing import Protocol

import numpy as np

from mlcore import Array
from mlcore_builtin.estimators.neighbours.ranking import MOST_PAIRS, Ranking
from mlcore_builtin.estimators.neighbours.space import Space
from mlcore_builtin.estimators.neighbours.workers import spans

_TABLE_VALUES = 2**18
_LEAST_TABLE_QUERIES = 64
_ROUND_GROWTH = 4


class Bounds(Protocol):
    """No bound exceeds `scale` times the cost that it bounds."""

    scale: float
    cells: list[Array]
    """The training rows, divided; each cell has at least k."""

    def encode(self, queries: Array) -> Array:
        """What the other methods need of each query, one a row."""

    def survey(self, encoded: Array) -> tuple[Array, Array]:
        """Each cell's place in the order of visits, and its bound; both (cells, queries)."""

    def table(self, cell: int, encoded: Array) -> Array:
        """The bound of each pair: shape (queries, rows of the cell)."""


class Scan:
    def __init__(self, space: Space, bounds: Bounds) -> None:
        self.space = space
        self.bounds = bounds

    def nearest(self, queries: Array, k: int) -> Ranking:
        """Visit each query's cells in growing rounds, nearest first, so its limit falls early."""
        ranking = Ranking(self.space, queries, k)
        encoded = self.bounds.encode(queries)
        places, floors = self.bounds.survey(encoded)
        ceilings = self._first_limits(queries, encoded, places == 0, k)
        start, stop = 0, _FIRST
        while start < len(places):
            limits = np.minimum(ceilings, ranking.worst) * self.bounds.scale
            visits = (start <= places) & (places < stop) & (floors <= limits)
            for asking, rows in self._candidates(encoded, visits, limits):
                ranking.offer(asking, rows)
            start, stop = stop, stop * _ROUND_GROWTH
        return ranking

    def _first_limits(self, queries: Array, encoded: Array, visits: Array, k: int) -> Array:
        """A cost that k rows stay within, from the lowest bounds of one cell for each query."""
        count = min(k + k // 2 + 2, *map(len, self.bounds.cells))
        seeds = np.empty((len(queries), count), np.intp)
        for asking, rows, table in self._tables(encoded, visits):
            seeds[asking] = rows[table.argpartition(count - 1, axis=1)[:, :count]]
        costs = self.space.measure(queries, np.arange(len(queries)).repeat(count), seeds.ravel())
        return np.partition(costs.reshape(seeds.shape), k - 1, axis=1)[:, k - 1]

    def _candidates(
        self, encoded: Array, visits: Array, limits: Array
    ) -> Iterator[tuple[Array, Array]]:
        """The pairs whose bound is within their query's limit, in batches."""
        batch: list[tuple[Array, Array]] = []
        size = 0
        for asking, rows, table in self._tables(encoded, visits):
            # Rounding a limit to the table's type cannot take it below a bound that it admitted.
            within = table <= limits[asking, None].astype(table.dtype)
            which, where = np.divmod(np.flatnonzero(within), len(rows))
            batch.append((asking[which], rows[where]))
            size += len(which)
            if size >= MOST_PAIRS:
                yield _joined(batch)
                batch, size = [], 0
        if size:
            yield _joined(batch)

    def _tables(self, encoded: Array, visits: Array) -> Iterator[tuple[Array, Array, Array]]:
        for cell in np.flatnonzero(visits.any(axis=1)).tolist():
            rows, visitors = self.bounds.cells[cell], np.flatnonzero(visits[cell])
            for span in spans(len(visitors), max(_LEAST_TABLE_QUERIES, _TABLE_VALUES // len(rows))):
                asking = visitors[span]
                yield asking, rows, self.bounds.table(cell, encoded[asking])


def _joined(batch: list[tuple[Array, Array]]) -> tuple[Array, Array]:
    asking, rows = map(np.concatenate, zip(*batch, strict=True))
    return asking, rows
_FIRST=1
