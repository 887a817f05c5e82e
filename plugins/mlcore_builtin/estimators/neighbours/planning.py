"""Choosing the method, by a trial on a sample. The choice affects the time, never the answer.

Estimates are in nanoseconds on one core. Only their ratios matter.
"""

import math
from collections.abc import Callable, Iterator
from typing import NamedTuple

import numpy as np

from mlcore import Array
from mlcore_builtin.estimators.neighbours.differences import Differences
from mlcore_builtin.estimators.neighbours.scan import Scan
from mlcore_builtin.estimators.neighbours.sketch import (
    Embedding,
    Sketcher,
    Sketches,
    as_factors,
    principal_axes,
)
from mlcore_builtin.estimators.neighbours.space import Space
from mlcore_builtin.estimators.neighbours.tree import Tree

_PRODUCT = 0.01  # One term of a float32 matrix product.
_DIFFERENCE = 0.25  # One term of a cost from differences.
_EMBEDDING = 0.4  # One value of an embedded row.
_WORTH_A_TRIAL = 2e6
_TRIAL_ROWS = 2048
_TRIAL_QUERIES = 32
_TRIAL_K = 4
_MOST_TREE_COLUMNS = 24
_AXES = (13, 21, 29, 45, 61, 93, 125, 189)
_MANHATTAN_LEVELS = (1, 4)


class Plan(NamedTuple):
    build: Callable[[], Scan | Tree]
    setup: float
    per_query: float


def cheapest_plan(space: Space, k: int) -> Plan:
    def total(plan: Plan) -> float:
        return plan.setup + plan.per_query * len(space.queries)

    per_query = len(space.train) * (1 + space.columns * _DIFFERENCE)
    best = Plan(lambda: Scan(space, Differences(space, k)), 0, per_query)
    if total(best) < _WORTH_A_TRIAL or len(space.train) < 64 or len(space.queries) < 8:
        return best

    trial = _Trial(space, k)
    if space.columns <= _MOST_TREE_COLUMNS:
        best = min(best, trial.tree(), key=total)
    for levels in _MANHATTAN_LEVELS if space.manhattan else (1,):
        best = min([best, *trial.sketches(levels, total(best))], key=total)
    return best


class _Trial:
    """The exact costs between a few queries and a sample of the training rows."""

    def __init__(self, space: Space, k: int) -> None:
        self.space, self.k, self.rows = space, k, len(space.train)
        random = np.random.default_rng(0)
        size = min(_TRIAL_ROWS, max(32, self.rows // 8))
        drawn = random.choice(self.rows, 2 * size, replace=False)
        # Axes would look better than they are on the rows that they were fitted to.
        self.fitting, self.judging = drawn[:size], drawn[size:]
        self.queries = random.choice(space.queries, _TRIAL_QUERIES)
        asking = np.arange(_TRIAL_QUERIES).repeat(size)
        costs = space.measure(self.queries, asking, np.tile(self.judging, _TRIAL_QUERIES))
        self.costs = np.sort(costs.reshape(_TRIAL_QUERIES, size), axis=1)

    def tree(self) -> Plan:
        """A tree's work grows with the dimensions that the rows really fill."""
        near, far = self.space.distances(self.costs[:, [_TRIAL_K, 4 * _TRIAL_K]]).T
        growth = np.log(far[near > 0] / near[near > 0]).mean() if near.any() else 0
        dimensions = min(self.space.columns, math.log(4) / max(growth, 1e-3))
        visited = min(self.rows, (self.k + 8) * (2.6 if self.space.manhattan else 2.1) ** dimensions)
        per_query = 500 + visited * (5 + self.space.columns)
        return Plan(lambda: Tree(self.space), self.rows * (100 + 10 * self.space.columns), per_query)

    def sketches(self, levels: int, time_to_beat: float) -> Iterator[Plan]:
        """Plans for whole rows, then for each number of axes, if finding axes could pay."""
        space = self.space
        sample = space.train[self.fitting]
        embedding = Embedding(space, sample, levels)
        points = embedding(space.train[self.judging]), embedding(self.queries)
        whole = self._judge(Sketcher(embedding), *points)
        if levels == 1:
            yield whole
        counts = [count for count in _AXES if count < min(0.7 * embedding.width, len(sample))]
        if not counts:
            return
        finding = 20 * _PRODUCT * len(sample) * embedding.width * counts[-1]
        if 4 * finding < min(time_to_beat, whole.per_query * len(space.queries)):
            axes = principal_axes(embedding(sample), counts[-1])
            for count in counts:
                yield self._judge(Sketcher(embedding, axes[:, :count].copy()), *points)

    def _judge(self, sketcher: Sketcher, train: Array, queries: Array) -> Plan:
        space, embedding = self.space, sketcher.embedding
        bounds = sketcher(queries) @ as_factors(sketcher(train))
        limits = self.costs[:, _TRIAL_K - 1, None] * embedding.scale
        # Rows measured per neighbour: a tight bound stays at 1 on more rows, a useless one
        # grows with them, and the power joins the two.
        excess = np.maximum(1, (bounds <= limits).sum(axis=1) / _TRIAL_K)
        power = math.log(self.rows / self.k) / math.log(len(train) / _TRIAL_K)
        measured = self.k * float((excess**power).mean())
        per_measure = 40 + space.columns * (0.15 if space.in_bytes else 1)
        per_query = self.rows * (0.1 + _PRODUCT * sketcher.width) + measured * per_measure
        projecting = 0 if sketcher.axes is None else _PRODUCT * sketcher.width
        per_row = embedding.width * (_EMBEDDING + projecting)
        return Plan(
            lambda: Scan(space, Sketches(space, sketcher, self.k)), self.rows * per_row, per_query + per_row
        )
