"""Bounds straight from the rows: nothing to set up."""

from collections.abc import Callable

import numpy as np
from scipy.spatial.distance import cdist

from mlcore import Array
from mlcore_builtin.estimators.neighbours.cells import cell_count
from mlcore_builtin.estimators.neighbours.space import Space
from mlcore_builtin.estimators.neighbours.spans import spans

_CACHED_VALUES = 2**16
_UNDERFLOW = 2.0**-1000
_LEAST_PAIRS = 2**17


class Direct:
    def __init__(self, space: Space, k: int, bound: Callable[[Space, Array, Array], Array]) -> None:
        self.space, self.bound = space, bound
        self.scale = 1 + space.rounding
        rows = len(space.train)
        count = min(cell_count(rows, k), 1 + rows * len(space.queries) // _LEAST_PAIRS)
        # Interleaved, so that the first cell is a fair sample of sorted rows too.
        self.cells = [np.arange(first, rows, count) for first in range(count)]

    def encode(self, queries: Array) -> Array:
        return queries

    def survey(self, encoded: Array) -> tuple[Array, Array]:
        places = np.arange(len(self.cells))[:, None].repeat(len(encoded), axis=1)
        return places, np.zeros(places.shape)

    def table(self, cell: int, encoded: Array) -> Array:
        return self.bound(self.space, encoded, self.space.train[cell :: len(self.cells)])


def differences(space: Space, queries: Array, rows: Array) -> Array:
    """The cost from each query to each row, to within `space.rounding`."""
    metric = "cityblock" if space.manhattan else "sqeuclidean"
    queries = queries.astype(np.float64, copy=False)
    table = np.empty((len(queries), len(rows)))
    for span in spans(len(rows), max(8, _CACHED_VALUES // space.columns)):
        table[:, span] = cdist(queries, rows[span], metric)
    return table


def products(space: Space, queries: Array, rows: Array) -> Array:
    """|x|**2 + |y|**2 - 2 x.y for each query and row, less the most that rounding could add."""
    dtype = np.float32 if space.is_bytes else np.float64
    shrink = 1 - 2 * (space.columns + 8) * np.finfo(dtype).eps
    left = queries.astype(dtype, copy=False)
    table = np.empty((len(queries), len(rows)), dtype)
    lengths = np.empty(len(rows), dtype)
    for span in spans(len(rows), max(4 * len(queries), _CACHED_VALUES // space.columns)):
        right = rows[span].astype(dtype, copy=False)
        lengths[span] = np.vecdot(right, right)
        np.matmul(left, right.T, out=table[:, span])
    table *= -2
    table += lengths * shrink - _UNDERFLOW
    table += (np.vecdot(left, left) * shrink)[:, None]
    # Far from the origin, the margin swallows every cost.
    return table if table[0].max() > 0 else differences(space, queries, rows)
