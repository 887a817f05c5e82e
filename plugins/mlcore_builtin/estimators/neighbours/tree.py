"""Search in few dimensions: a k-d tree proposes the rows."""

import numpy as np
from scipy.spatial import KDTree

from mlcore import Array
from mlcore_builtin.estimators.neighbours.ranking import MOST_PAIRS, Ranking
from mlcore_builtin.estimators.neighbours.space import Space
from mlcore_builtin.estimators.neighbours.spans import spans


class Tree:
    def __init__(self, space: Space) -> None:
        self.space = space
        self.tree = KDTree(space.train, leafsize=24, balanced_tree=False, compact_nodes=False)

    def nearest(self, queries: Array, k: int) -> Ranking:
        """The tree breaks ties as it likes, so ask for more until the last is clearly too far."""
        ranking = Ranking(self.space, queries, k)
        unsettled = np.arange(len(queries))
        count = k + 1
        while unsettled.size:
            blocks = spans(len(unsettled), MOST_PAIRS // count)
            unsettled = np.concatenate(
                [self._settle(ranking, unsettled[block], k, count) for block in blocks]
            )
            count *= 3
        return ranking

    def _settle(self, ranking: Ranking, asking: Array, k: int, count: int) -> Array:
        """Rank the queries whose ties end within `count` rows, and return the others."""
        power = 1 if self.space.manhattan else 2
        # Places beyond the last training row come back infinitely far.
        distances, rows = self.tree.query(ranking.queries[asking], count, p=power)
        close = distances <= distances[:, k - 1, None] * (1 + self.space.rounding)
        unsettled = close[:, -1].copy()
        close[unsettled] = False
        ranking.start(asking[~unsettled], rows[~unsettled, :k])
        close[:, :k] = False
        ranking.offer([(asking.repeat(close.sum(axis=1)), rows[close])])
        return asking.compress(unsettled)
