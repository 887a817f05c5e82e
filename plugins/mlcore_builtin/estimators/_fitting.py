"""The first step of fitting a classifier."""

from typing import Any

import numpy as np
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import validate_data

import mlcore


def learn_classes(model: Any, X: Any, y: Any, **checks: Any) -> tuple[mlcore.Array, mlcore.Array]:
    """Check training data and set `model.classes_`; return `X`, and `y` as positions in them."""
    X, y = validate_data(model, X, y, **checks)
    # Integers are always classes, and the check warns when they are many.
    if y.dtype.kind not in "iu":
        check_classification_targets(y)
    model.classes_, codes = np.unique(y, return_inverse=True)
    return X, codes
