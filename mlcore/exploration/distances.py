"""Distances: from rows to a point, between chosen rows, and how alike they all become."""

from collections.abc import Sequence
from typing import Any, Literal, TypeAlias

import numpy as np

from mlcore.dataset import Array
from mlcore.pages.moments import chunks

Distance: TypeAlias = Literal["euclidean", "manhattan"]

_BINS = 40
_DIMENSIONS = (1, 2, 3, 6, 11, 21, 51, 101, 201, 501, 1001)


def distances_to(point: Array, X: Array, rows: Array, distance: Distance) -> Array:
    """From float64 differences, as the kNN model ranks them. A gap adds nothing."""

    def measure(block: Array) -> Array:
        differences = block.astype(np.float64)
        differences -= point
        if block.dtype.kind == "f":
            differences[np.isnan(differences)] = 0
        lengths: Array = (
            np.abs(differences, out=differences).sum(axis=1)
            if distance == "manhattan"
            else np.sqrt(np.einsum("ij,ij->i", differences, differences))
        )
        return lengths

    return np.concatenate([measure(block) for block in chunks(X, rows)])


def concentration(
    points: Array,
    labels: Array | None,
    distance: Distance,
    seed: int,
    size: int,
    dimensions: Sequence[int] | None,
) -> dict[str, Any]:
    """The mean of nearest over farthest distance, for `points` and for `size` uniform points.

    The ratio also depends on the number of points, so a small dataset gets a curve of its size.
    """
    random = np.random.default_rng(seed)
    dimensions = sorted(set(dimensions or _DIMENSIONS))
    curves: dict[int, list[float]] = {size: []}
    if 2 * len(points) < size:
        curves[len(points)] = []
    # Each dimension adds its own term to a Manhattan or a squared Euclidean distance.
    sums = np.zeros((size, size))
    for added in np.diff(dimensions, prepend=0):
        sums += _pairwise_sums(random.random((size, added)), distance)
        for count, ratios in curves.items():
            ratios.append(_mean_ratio(sums[:count, :count], distance))
    centred = points - points.mean(axis=0, dtype=np.float64)
    unit = np.abs(centred).max() or 1
    own = _pairwise_sums(centred / unit, distance)
    return {
        "points": len(points),
        "dimension": points.shape[1],
        "ratio": _mean_ratio(own, distance),
        "histogram": _histogram(unit * (own if distance == "manhattan" else np.sqrt(own)), labels),
        "uniform": [
            {"points": count, "dimensions": dimensions, "ratios": ratios}
            for count, ratios in curves.items()
        ],
    }


def _histogram(distances: Array, labels: Array | None) -> dict[str, Any]:
    """Of each pair of rows once, and of those pairs whose labels are the same."""
    pairs = np.tri(len(distances), k=-1, dtype=bool)
    counts, edges = np.histogram(distances[pairs], _BINS, (0, distances.max() or 1))
    same = None
    if labels is not None:
        same = np.histogram(distances[pairs & (labels == labels[:, None])], edges)[0].tolist()
    return {"edges": edges.tolist(), "counts": counts.tolist(), "same_class": same}


def _pairwise_sums(points: Array, distance: Distance) -> Array:
    from sklearn.metrics.pairwise import euclidean_distances, manhattan_distances

    is_manhattan = distance == "manhattan"
    sums: Array = (
        manhattan_distances(points) if is_manhattan else euclidean_distances(points, squared=True)
    )
    return sums


def _mean_ratio(sums: Array, distance: Distance) -> float:
    farthest = sums.max(axis=1)
    nearest = sums.min(axis=1, where=~np.eye(len(sums), dtype=bool), initial=np.inf)
    ratios = np.divide(nearest, farthest, out=np.ones(len(sums)), where=farthest > 0)
    return float(np.mean(ratios if distance == "manhattan" else np.sqrt(ratios)))
