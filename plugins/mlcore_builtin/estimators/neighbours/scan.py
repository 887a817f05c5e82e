"""Search in many dimensions: bound the costs from below, and measure the few that could win."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple, Protocol

import numpy as np

from mlcore import Array
from mlcore_builtin.estimators.neighbours.ranking import Pairs, Ranking
from mlcore_builtin.estimators.neighbours.space import Space
from mlcore_builtin.estimators.neighbours.spans import spans

_TABLE_VALUES = 2**19
_LEAST_TABLE_QUERIES = 64
_ROUND_GROWTH = 4
# A vectorised pass for the minimum is this many times faster than a partition.
_MOST_MINIMUM_PASSES = 16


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


class _Table(NamedTuple):
    asking: Array
    rows: Array
    bounds: Array


class Scan:
    def __init__(self, space: Space, bounds: Bounds) -> None:
        self.space = space
        self.bounds = bounds

    def nearest(self, queries: Array, k: int) -> Ranking:
        """Visit each query's cells in growing rounds, nearest first, so its limit falls early."""
        ranking = Ranking(self.space, queries, k)
        encoded = self.bounds.encode(queries)
        places, floors = self.bounds.survey(encoded)
        self._visit_first_cells(ranking, self._tables(encoded, places == 0), k)
        start = 1
        while start < len(places):
            stop = start * _ROUND_GROWTH
            limits = ranking.worst * self.bounds.scale
            visits = (start <= places) & (places < stop) & (floors <= limits)
            tables = self._tables(encoded, visits)
            ranking.offer(_within(table, limits[table.asking]) for table in tables)
            start = stop
        return ranking

    def _visit_first_cells(self, ranking: Ranking, tables: Iterable[_Table], k: int) -> None:
        """With no limit yet, measure the k rows of lowest bound: the worst of them sets one."""

        def rivals(table: _Table) -> Pairs:
            ranking.start(table.asking, table.rows[_take_lowest(table.bounds, k)])
            return _within(table, ranking.worst[table.asking] * self.bounds.scale)

        ranking.offer(map(rivals, tables))

    def _tables(self, encoded: Array, visits: Array) -> Iterator[_Table]:
        for cell in np.flatnonzero(visits.any(axis=1)).tolist():
            rows, visitors = self.bounds.cells[cell], np.flatnonzero(visits[cell])
            for span in spans(len(visitors), max(_LEAST_TABLE_QUERIES, _TABLE_VALUES // len(rows))):
                asking = visitors[span]
                yield _Table(asking, rows, self.bounds.table(cell, encoded[asking]))


def _take_lowest(bounds: Array, k: int) -> Array:
    """The positions of each row's k lowest bounds, which are then struck out."""
    each = np.arange(len(bounds))
    if k > _MOST_MINIMUM_PASSES:
        lowest = bounds.argpartition(k - 1, axis=1)[:, :k]
        bounds[each[:, None], lowest] = np.inf
        return lowest
    lowest = np.empty((len(bounds), k), np.intp)
    for column in lowest.T:
        column[:] = bounds.argmin(axis=1)
        bounds[each, column] = np.inf
    return lowest


def _within(table: _Table, limits: Array) -> Pairs:
    with np.errstate():
        # A buffer longer than a row makes NumPy copy the limits out, which doubles the time.
        np.setbufsize(256)
        # Rounding a limit to the table's type cannot take it below a bound that it admitted.
        within = table.bounds <= limits[:, None].astype(table.bounds.dtype)
    which, where = np.divmod(np.flatnonzero(within), len(table.rows))
    return table.asking[which], table.rows[where]
