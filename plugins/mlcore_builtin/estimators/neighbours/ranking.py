"""The nearest rows found so far, ordered by cost and then by training row."""

from collections.abc import Iterable
from typing import NamedTuple, TypeAlias

import numpy as np

from mlcore import Array
from mlcore_builtin.estimators.neighbours.space import Space

MOST_PAIRS = 2**18
"""About how many pairs are held at once."""
Pairs: TypeAlias = tuple[Array, Array]
"""Positions of queries, and a training row for each."""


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

    def start(self, asking: Array, rows: Array) -> None:
        """Give some queries their first k rows, of shape (queries, k), in any order."""
        costs = self.space.measure(self.queries, asking.repeat(rows.shape[1]), rows.ravel())
        costs = costs.reshape(rows.shape)
        order = np.lexsort((rows, costs), axis=1) + rows.shape[1] * np.arange(len(rows))[:, None]
        self.costs[asking], self.rows[asking] = costs.take(order), rows.take(order)

    def offer(self, proposals: Iterable[Pairs]) -> None:
        """Consider more pairs, none of them for the second time."""
        batch, size = [], 0
        for pairs in proposals:
            batch.append(pairs)
            size += len(pairs[0])
            if size >= MOST_PAIRS:
                self._merge(batch)
                batch, size = [], 0
        if size:
            self._merge(batch)

    def _merge(self, batch: list[Pairs]) -> None:
        asking, rows = map(np.concatenate, zip(*batch, strict=True))
        costs = self.space.measure(self.queries, asking, rows)
        close = np.flatnonzero(costs <= self.worst[asking])
        if not close.size:
            return
        k = self.costs.shape[1]
        changed = np.flatnonzero(np.bincount(asking[close]))
        asking = np.concatenate([changed.repeat(k), asking[close]])
        costs = np.concatenate([self.costs[changed].ravel(), costs[close]])
        rows = np.concatenate([self.rows[changed].ravel(), rows[close]])
        # Sorting one integer that spells (query, cost, row) is several times faster than lexsort.
        levels, ranks = np.unique(costs, return_inverse=True)
        shape = len(self.queries), len(levels), len(self.space.train)
        keys = np.sort(np.ravel_multi_index((asking, ranks, rows), shape))
        firsts = keys.searchsorted(np.ravel_multi_index((changed, 0, 0), shape))
        _, ranks, rows = np.unravel_index(keys[firsts[:, None] + np.arange(k)], shape)
        self.costs[changed], self.rows[changed] = levels[ranks], rows
