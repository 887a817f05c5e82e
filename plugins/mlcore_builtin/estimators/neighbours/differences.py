"""The costs themselves as bounds: nothing to set up, and tight on any data."""

import numpy as np
from scipy.spatial.distance import cdist

from mlcore import Array
from mlcore_builtin.estimators.neighbours.cells import cell_count
from mlcore_builtin.estimators.neighbours.space import Space
from mlcore_builtin.estimators.neighbours.workers import spans

_CACHED_VALUES = 2**16


class Differences:
    def __init__(self, space: Space, k: int) -> None:
        self.space = space
        self.scale = 1 + space.rounding
        # Interleaved, so that the first cell is a fair sample of sorted rows too.
        rows, count = len(space.train), cell_count(len(space.train), k)
        self.cells = [np.arange(first, rows, count) for first in range(count)]

    def encode(self, queries: Array) -> Array:
        return queries.astype(np.float64)

    def survey(self, encoded: Array) -> tuple[Array, Array]:
        places = np.arange(len(self.cells))[:, None].repeat(len(encoded), axis=1)
        return places, np.zeros(places.shape)

    def table(self, cell: int, encoded: Array) -> Array:
        return all_costs(self.space, encoded, self.cells[cell])


def all_costs(space: Space, queries: Array, rows: Array) -> Array:
    """From each query to each of these training rows, to within `space.rounding`."""
    metric = "cityblock" if space.manhattan else "sqeuclidean"
    blocks = spans(len(rows), max(8, _CACHED_VALUES // space.columns))
    tables = [cdist(queries, space.train.take(rows[span], axis=0), metric) for span in blocks]
    return np.hstack(tables) if len(tables) > 1 else np.asarray(tables[0])
