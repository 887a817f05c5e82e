"""Exact nearest-neighbour search."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from scipy.spatial.distance import cdist

import mlcore
from mlcore import Array


class Neighbours(NamedTuple):
    distances: Array
    rows: Array

    def first(self, k: int) -> "Neighbours":
        return Neighbours(self.distances[:, :k], self.rows[:, :k])


def search(
    train: Array,
    queries: Array | None,
    k: int,
    metric: str,
    summarise: Callable[[Neighbours], list[Array]],
) -> list[Array]:
    """Summarise each query's `k` nearest rows; without `queries`, each row's nearest others."""
    train = train.astype(np.float64)
    asked = train if queries is None else queries
    size = max(1, 2**22 // len(train))
    parts = []
    for start in mlcore.progress(range(0, len(asked), size), "Neighbours"):
        block = asked[start : start + size]
        distances = cdist(block, train, "cityblock" if metric == "manhattan" else "euclidean")
        if queries is None:
            np.fill_diagonal(distances[:, start:], np.inf)
        rows = distances.argsort(axis=1, kind="stable")[:, :k]
        parts.append(summarise(Neighbours(np.take_along_axis(distances, rows, axis=1), rows)))
    return [np.concatenate(pieces) for pieces in zip(*parts, strict=True)]
