"""Bounds straight from the rows: nothing to set up."""

import numpy as np
from scipy.spatial.distance import cdist

from mlcore import Array
from mlcore_builtin.estimators.neighbours.cells import cell_count
from mlcore_builtin.estimators.neighbours.space import Space
from mlcore_builtin.estimators.neighbours.spans import spans

_CACHED_VALUES = 2**16
_LEAST_PAIRS = 2**20  # For a further cell to repay its round.
_SAMPLE = 16
_HARMLESS_MARGIN = 1e-3
_MOSTLY = 0.75  # An outlier widens only its own margin.


class Direct:
    """Matrix products in `dtype`, for Euclidean costs; without one, the costs themselves."""

    def __init__(self, space: Space, k: int, dtype: type[np.floating] | None) -> None:
        self.space, self.dtype = space, dtype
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
        rows = self.space.train[cell :: len(self.cells)]
        if self.dtype is None:
            return differences(self.space, encoded, rows)
        return _products(encoded, rows, self.dtype)


def precise_enough(space: Space) -> type[np.floating] | None:
    """The shortest type, if any, whose rounding margin is small beside the costs in a sample."""
    sample = space.train[:: 1 + len(space.train) // _SAMPLE].astype(np.float64)
    costs = differences(space, sample, sample)
    nearest = costs.min(axis=1, where=costs > 0, initial=np.inf)
    lengths = np.vecdot(sample, sample)
    squares_fit_float32 = 2**-30 < space.peak < 2**30
    for dtype in (np.float32, np.float64) if squares_fit_float32 else (np.float64,):
        is_tight = _error(space.columns, dtype) * lengths < _HARMLESS_MARGIN * nearest
        if is_tight.mean() >= _MOSTLY:
            return dtype
    return None


def differences(space: Space, queries: Array, rows: Array) -> Array:
    """The cost from each query to each row, to within `space.rounding`."""
    metric = "cityblock" if space.manhattan else "sqeuclidean"
    queries = queries.astype(np.float64, copy=False)
    table = np.empty((len(queries), len(rows)))
    for span in spans(len(rows), max(8, _CACHED_VALUES // space.columns)):
        table[:, span] = cdist(queries, rows[span], metric)
    return table


def _products(queries: Array, rows: Array, dtype: type[np.floating]) -> Array:
    """|x|**2 + |y|**2 - 2 x.y for each query and row, less the most that rounding could add."""
    columns = rows.shape[1]
    shrink, underflow = 1 - _error(columns, dtype), columns * np.finfo(dtype).tiny
    left = queries.astype(dtype, copy=False)
    table = np.empty((len(queries), len(rows)), dtype)
    lengths = np.empty(len(rows), dtype)
    for span in spans(len(rows), max(4 * len(queries), _CACHED_VALUES // columns)):
        right = rows[span].astype(dtype, copy=False)
        lengths[span] = np.vecdot(right, right)
        np.matmul(left, right.T, out=table[:, span])
    table *= -2
    table += lengths * shrink - underflow
    table += (np.vecdot(left, left) * shrink)[:, None]
    return table


def _error(columns: int, dtype: type[np.floating]) -> float:
    """Rounding moves a cost from products by less than this share of the two squared lengths."""
    return 2 * (columns + 8) * float(np.finfo(dtype).eps)
