"""The nearest rows found so far, ordered by cost and then by training row."""

from typing import NamedTuple

import numpy as np

from mlcore import Array
from mlcore_builtin.estimators.neighbours.space import Space


MOST_PAIRS = 2**18
"""About how many pairs to offer at once."""


class Neighbours(NamedTuple):
    """Both have shape (queries, k), nearest first."""

    distances: Array
    """Exact but for one common power of two, which keeps extreme values finite."""
    rows: Array

    def first(self, k: int) -> "Neighbours":
        return Neighbours(self.distances[:, :k], self.rows[:, :k])

    def without(self, own_rows: Array) -> "Neighbours":
        """Drop each query's own row or, where earlier copies crowd it out, the last."""
        others = self.rows != own_rows[:, None]
        others[others.all(axis=1), -1] = False
        return Neighbours(*(values[others].reshape(len(own_rows), -1) for values in self))


class Ranking:
    """Methods only propose rows. They are measured and ordered here, so all methods agree."""

    def __init__(self, space: Space, queries: Array, k: int) -> None:
        self.space = space
        self.queries = queries
        self.costs = np.full((len(queries), k), np.inf)
        self.rows = np.zeros((len(queries), k), np.intp)

    @property
    def worst(self) -> Array:
        """For each query, the cost above which a row cannot get in."""
        return self.costs[:, -1]

    def offer(self, asking: Array, rows: Array) -> None:
        """Consider training row `rows[i]` for query `asking[i]`. Offer no pair twice."""
        costs = self.space.measure(self.queries, asking, rows)
        close = np.flatnonzero(costs <= self.worst[asking])
        if not close.size:
            return
        count, k = self.costs.shape
        asking = np.concatenate([np.arange(count).repeat(k), asking[close]])
        costs = np.concatenate([self.costs.ravel(), costs[close]])
        rows = np.concatenate([self.rows.ravel(), rows[close]])
        order = np.lexsort((rows, costs, asking))
        sizes = np.bincount(asking)
        best = order[(sizes.cumsum() - sizes)[:, None] + np.arange(k)]
        self.costs, self.rows = costs[best], rows[best]
