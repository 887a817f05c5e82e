"""What class means say of an image dataset: its typical rows, its odd ones, its telling pixels."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from mlcore.dataset import Array, Dataset
from mlcore.exploration.distances import Distance, distances_to
from mlcore.pages.moments import GroupMoments, chunks, rows_by_code
from mlcore.pages.rows import Images


def describe_images(
    images: Images, data: Dataset, moments: GroupMoments, focus: Sequence[int], distance: Distance
) -> dict[str, Any]:
    """Distances are between the rows of `data`, which the feature step made from the images."""
    classes = data.schema.classes
    if not classes:
        return {"shape": list(images.shape)}
    members = rows_by_code(data.y)
    means = np.array([own.mean for own in moments.by_class])
    first, *second = _complete(list(focus), means)

    def extremes(mean: Array, rows: Array) -> dict[str, Any]:
        lengths = distances_to(mean, data.X, rows, distance)
        ends = {"nearest": lengths.argmin(), "farthest": lengths.argmax()}
        return {
            end: {"row": int(data.rows[rows[i]]), "distance": float(lengths[i])}
            for end, i in ends.items()
        }

    labelled = list(zip(classes, means, members, strict=True))
    described = {
        "shape": list(images.shape),
        "from_own_mean": {label: extremes(mean, rows) for label, mean, rows in labelled},
        "focus": [classes[code] for code in (first, *second)],
    }
    if second:
        described["from_focus_mean"] = {
            label: extremes(means[first], rows) for label, _, rows in labelled
        }
        described["difference"] = _difference(images, members[first], members[second[0]])
    return described


def _complete(focus: list[int], means: Array) -> list[int]:
    """Fill up to two classes with those whose means are closest: the hardest to tell apart."""
    if len(focus) == 2 or len(means) == 1:
        return focus or [0]
    from sklearn.metrics.pairwise import euclidean_distances

    apart = euclidean_distances(means)
    np.fill_diagonal(apart, np.inf)
    first = focus[0] if focus else int(apart.min(axis=1).argmin())
    return [first, int(apart[first].argmin())]


def _difference(images: Images, first: Array, second: Array) -> dict[str, Any]:
    """For each pixel, in how many more images of the first class than of the second it is lit."""

    def lit(rows: Array) -> Array:
        blocks = chunks(images.data.X, rows)
        counts: Array = np.sum([(block > images.middle).sum(axis=0) for block in blocks], axis=0)
        return counts

    counts = lit(first) - lit(second)
    pixel = int(np.abs(counts).argmax())
    row, column = divmod(pixel, images.shape[1])
    return {
        "threshold": images.middle,
        "largest": {"pixel": pixel, "row": row, "column": column, "count": int(abs(counts[pixel]))},
        "counts": counts.reshape(images.shape).tolist(),
    }
