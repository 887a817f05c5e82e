"""What the metrics of classes share."""

import numpy as np

from mlcore import Array


def has_rare_class(shares: Array) -> bool:
    return bool(shares.max() >= 0.8)


def has_two_classes(shares: Array) -> bool:
    return len(shares) == 2


def positive_rows(actual: Array, _: Array, positive: int) -> int:
    return int(np.count_nonzero(actual == positive))


def balanced_size(labels: Array, _: Array | None = None) -> float:
    """The effective sample size of a mean over classes, which the rare ones hold down."""
    sizes = np.bincount(labels)
    sizes = sizes[sizes > 0]
    return float(len(sizes) ** 2 / (1 / sizes).sum())
