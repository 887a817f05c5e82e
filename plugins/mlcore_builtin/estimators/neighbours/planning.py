"""Choosing the method, by a trial on a sample. The choice affects the time, never the answer.

Estimates are in nanoseconds on one core. Only their ratios matter.
"""

import math
from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from mlcore import Array
from mlcore_builtin.estimators.neighbours.direct import Direct, differences, precise_enough
from mlcore_builtin.estimators.neighbours.scan import Scan
from mlcore_builtin.estimators.neighbours.sketch import (
    MOST_ERROR,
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
_STORING = 5  # One value of a training row's sketch.
_FINDING_AXES = 0.5  # For each sampled value and axis, with room to repay it.
_FINER_TRIAL = 8  # For each value of a finer Manhattan embedding, likewise.
_SETTING_UP = 6  # For each value, the least that could repay a trial and a method's setup.
_WORTH_A_TRIAL = 2e6
# Below these, `cdist` is quicker than converting the rows for a product.
_LEAST_QUERY_VALUES = 128
_LEAST_PRODUCT_TERMS = 2**19
_TRIAL_ROWS = 2048
_TRIAL_VALUES = 2**23
_TRIAL_QUERIES = 32
_LEAST_TRIAL_ROWS = 32
_TRIAL_K = 4
_MOST_TREE_COLUMNS = 24
# A sketch has three more values, and products are quickest at multiples of 8.
_AXES = (13, 21, 29, 45, 61, 93, 125, 189)
_FINER_LEVELS = 4


class Plan(NamedTuple):
    build: Callable[[], Scan | Tree]
    setup: float
    per_query: float

    def total(self, space: Space) -> float:
        return self.setup + self.per_query * len(space.queries)


def cheapest_plan(space: Space, k: int) -> Plan:
    rows, queries = len(space.train), len(space.queries)
    worth_products = queries * space.columns >= _LEAST_QUERY_VALUES + _LEAST_PRODUCT_TERMS / rows
    dtype = precise_enough(space) if worth_products and not space.manhattan else None
    per_term = _DIFFERENCE if dtype is None else _product_term(dtype)
    per_query = rows * (1 + space.columns * per_term)
    plain = Plan(lambda: Scan(space, Direct(space, k, dtype)), 0, per_query)
    setting_up = _WORTH_A_TRIAL + (rows + queries) * (100 + _SETTING_UP * space.columns)
    if rows < 2 * _LEAST_TRIAL_ROWS or plain.total(space) < setting_up:
        return plain

    trial = _Trial(space, k, plain)
    if space.columns <= _MOST_TREE_COLUMNS:
        trial.try_tree()
    trial.try_sketches(levels=1)
    finer_values = len(space.train) * space.columns * _FINER_LEVELS
    if space.manhattan and trial.slower_than(_FINER_TRIAL * finer_values):
        trial.try_sketches(_FINER_LEVELS)
    return trial.best


class _Trial:
    """Judges plans by the costs between a few queries and a sample of the training rows."""

    def __init__(self, space: Space, k: int, best: Plan) -> None:
        self.space, self.k, self.best = space, k, best
        self.rows = len(space.train)
        random = np.random.default_rng(0)
        size = min(_TRIAL_ROWS, self.rows // 8, _TRIAL_VALUES // space.columns)
        drawn = random.choice(self.rows, 2 * max(_LEAST_TRIAL_ROWS, size), replace=False)
        # Axes would look better than they are on the rows that they were fitted to.
        self.fitting, self.judging = drawn.reshape(2, -1)
        self.queries = random.choice(
            space.queries, min(_TRIAL_QUERIES, 4 + len(space.queries) // 64)
        )
        self.costs = np.sort(differences(space, self.queries, space.train[self.judging]), axis=1)
        self.dimensions = min(space.columns, _dimensions_filled(space.distances(self.costs)))

    def try_tree(self) -> None:
        space = self.space
        per_dimension = 2.6 if space.manhattan else 2.1
        visited = min(self.rows, (self.k + 8) * per_dimension**self.dimensions)
        setup = self.rows * (100 + 10 * space.columns)
        self._consider(Plan(lambda: Tree(space), setup, 500 + visited * (5 + space.columns)))

    def try_sketches(self, levels: int) -> None:
        """Try whole rows in float32, and then whatever could repay its trial."""
        sample = self.space.train[self.fitting]
        single = Embedding(self.space, sample, levels, np.float32)
        self._judge([Sketcher(single)])

        counts = [count for count in _AXES if count < min(0.55 * single.width, len(sample))]
        most = max(counts, default=math.inf)
        finding = _FINDING_AXES * (len(sample) + 4 * most) * single.width * most
        # Noise, which no few axes hold, seems to fill about a quarter of its columns.
        structured = self.dimensions < 30 + single.width / 8
        if structured and self.slower_than(finding):
            axes = principal_axes(single(sample), counts[-1])
            self._judge([Sketcher(single, axes[:, :count].copy()) for count in counts])

        terms = self.rows * len(self.space.queries) * single.width
        if not self.space.manhattan and self.slower_than(2 * _PRODUCT * terms):
            self._judge([Sketcher(Embedding(self.space, sample, levels, np.float64))])

    def _judge(self, sketchers: list[Sketcher]) -> None:
        """Consider sketchers that share an embedding."""
        embedding = sketchers[0].embedding
        train, queries = embedding(self.space.train[self.judging]), embedding(self.queries)
        limits = self.costs[:, _TRIAL_K - 1, None] * embedding.scale
        # Rows measured per neighbour: a tight bound stays at 1 on more rows, a useless one
        # grows with them, and this power joins the two.
        power = math.log(self.rows / self.k) / math.log(len(train) / _TRIAL_K)
        for sketcher in sketchers:
            if sketcher.error < MOST_ERROR:
                bounds = as_factors(sketcher(queries)).T @ sketcher(train).T
                excess = np.maximum(1, (bounds <= limits).sum(axis=1) / _TRIAL_K) ** power
                self._consider(self._sketch_plan(sketcher, self.k * float(excess.mean())))

    def _sketch_plan(self, sketcher: Sketcher, candidates: float) -> Plan:
        space, k = self.space, self.k
        product = sketcher.width * _product_term(sketcher.embedding.dtype)
        per_row = sketcher.embedding.width * (_EMBEDDING + (sketcher.axes is not None) * product)
        # Every plan measures k rows. Early rounds, with their looser limits, multiply the others.
        measuring = 3 * (candidates - k) * (50 + 0.15 * space.row_bytes)
        return Plan(
            lambda: Scan(space, Sketches(space, sketcher, k)),
            setup=self.rows * (100 + per_row + _STORING * sketcher.width),
            per_query=per_row + self.rows * (0.2 + product) + measuring,
        )

    def slower_than(self, nanoseconds: float) -> bool:
        return self.best.total(self.space) > nanoseconds

    def _consider(self, plan: Plan) -> None:
        if self.slower_than(plan.total(self.space)):
            self.best = plan


def _product_term(dtype: type[np.floating]) -> float:
    return _PRODUCT * (1 if dtype is np.float32 else 2)


def _dimensions_filled(distances: Array) -> float:
    """From sorted distances: in d dimensions, four times the rows lie 4 ** (1 / d) times as far."""
    near, far = distances[distances[:, _TRIAL_K] > 0][:, [_TRIAL_K, 4 * _TRIAL_K]].T
    growth = float(np.log(far / near).mean()) if near.size else 0
    return math.log(4) / growth if growth else math.inf
