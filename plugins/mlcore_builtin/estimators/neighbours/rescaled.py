"""Leave-one-out neighbours when each left-out row has its own scaling of the columns.

The scalings differ little, so one search under a typical one proposes the candidates. These are
measured again under the row's own, until no other row could be among its nearest.
"""

from collections.abc import Iterator
from operator import attrgetter
from typing import NamedTuple

import numpy as np

from mlcore import Array
from mlcore_builtin.estimators.neighbours import Neighbours, search
from mlcore_builtin.estimators.neighbours.spans import spans

ROUNDING = 1e-10
"""Distances that differ by less than this share could be ordered either way by a refit."""
_SPARE_CANDIDATES = 4
_WIDENING = 8
_MOST_CANDIDATES = 2**21
_CACHED_VALUES = 2**16


class Found(NamedTuple):
    positions: Array
    """Which of the left-out rows these are."""
    neighbours: Neighbours
    unsure: Array
    """Shape (positions, k): rounding could put a row with another target in this place."""
    tied_with_next: Array
    """Of the same shape: the next neighbour is as far, to within rounding."""


def search_rescaled(
    X: Array, targets: Array, rows: Array, scale: Array, k: int, metric: str
) -> Iterator[Found]:
    """The `k` nearest others of each of `rows`, with `scale[i]` dividing for `rows[i]`."""
    X = X.astype(np.float64, copy=False)
    typical = np.median(scale[:: 1 + len(scale) // 64], axis=0)
    points = (X - X.mean(axis=0)) / typical
    # Rounding a scaled value moves a distance in proportion to that value.
    blur = ROUNDING * np.abs(points[rows]).max(axis=1, keepdims=True)
    shrinking = (typical / scale).min(axis=1)
    pending, count = np.arange(len(rows)), k + k // 8 + _SPARE_CANDIDATES
    while len(pending):
        count, unsettled = min(count, len(X) - 1), []
        for span in spans(len(pending), _MOST_CANDIDATES // count):
            some = pending[span]
            near = np.vstack(
                search(points, None, count, metric, attrgetter("rows"), rows=rows[some])
            )
            found = _measure(X, rows[some], near, scale[some], metric)
            farthest = _measure(points, rows[some], near[:, -1:], np.ones_like(scale[some]), metric)
            limit = found.distances[:, k - 1] * (1 + 4 * ROUNDING) + 4 * blur[some, 0]
            done = (limit < farthest.distances[:, 0] * shrinking[some]) | (count == len(X) - 1)
            unsettled.append(some[~done])
            if done.any():
                found = Neighbours(found.distances[done], found.rows[done])
                unsure, tied = _ties(X, targets, found, blur[some[done]])
                yield Found(some[done], found.first(k), unsure[:, :k], tied[:, :k])
        pending, count = np.concatenate(unsettled), count * _WIDENING


def _measure(X: Array, rows: Array, candidates: Array, scale: Array, metric: str) -> Neighbours:
    """Each row's candidates, ordered by distance under its scale and then by position."""
    distances = np.empty(candidates.shape)
    for span in spans(len(rows), _CACHED_VALUES // (candidates.shape[1] * X.shape[1])):
        gaps = X[candidates[span]]
        gaps -= X[rows[span], None]
        gaps /= scale[span, None]
        if metric == "manhattan":
            distances[span] = np.abs(gaps, out=gaps).sum(axis=2)
        else:
            distances[span] = np.sqrt(np.square(gaps, out=gaps).sum(axis=2))
    order = np.lexsort((candidates, distances), axis=1)
    return Neighbours(*(np.take_along_axis(each, order, 1) for each in (distances, candidates)))


def _ties(X: Array, targets: Array, found: Neighbours, blur: Array) -> tuple[Array, Array]:
    """Which places are unsure, and which are as far as the next, to within rounding."""
    distances, rows = found
    tied = np.diff(distances, axis=1, append=np.inf) <= ROUNDING * distances + blur
    # Number the runs of tied places. Copies of one row keep their order whatever the rounding.
    runs: Array = (np.cumsum(~tied) - ~tied.ravel()).reshape(tied.shape)
    here, after = rows[tied], np.roll(rows, -1, axis=1)[tied]
    differ = np.zeros(len(here), bool)
    for column in X.T:
        differ |= column[here] != column[after]
    mixed = np.intersect1d(runs[tied][differ], runs[tied][targets[here] != targets[after]])
    return np.isin(runs, mixed), tied
