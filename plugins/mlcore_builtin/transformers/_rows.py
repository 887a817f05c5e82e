"""Input checks that the feature steps share."""

from typing import Any

import numpy as np
from sklearn.utils.validation import check_is_fitted, validate_data

import mlcore


def image_stack_shape(X: Any) -> tuple[int, int] | None:
    """The (height, width) of an array shaped (rows, height, width), else None."""
    return (X.shape[1], X.shape[2]) if getattr(X, "ndim", None) == 3 else None


def as_rows(step: Any, X: Any, *, fitting: bool = False, **checks: Any) -> mlcore.Array:
    """`X` as (rows, columns) with images flattened, in its own dtype and if possible not copied."""
    if not fitting:
        check_is_fitted(step)
    if image_stack_shape(X):
        X = X.reshape(len(X), -1)
    rows: mlcore.Array = validate_data(step, X, reset=fitting, **checks)
    return rows


def above(X: mlcore.Array, threshold: Any) -> mlcore.Array:
    """`X > threshold` as uint8."""
    if X.dtype.kind in "iu" and np.ndim(threshold) == 0:
        # A fractional threshold would convert every pixel to a float first.
        threshold = int(np.floor(threshold))
    mask: mlcore.Array = X > threshold  # noqa: SIM300
    return mask.view(np.uint8)
