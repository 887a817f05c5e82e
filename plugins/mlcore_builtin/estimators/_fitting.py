"""Steps that the one-feature classifiers and least squares share."""

from typing import Any

import numpy as np
from sklearn.base import clone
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


def refit_doubtful(
    model: Any, X: mlcore.Array, y: mlcore.Array, predictions: mlcore.Array, doubtful: mlcore.Array
) -> mlcore.Array | None:
    """Finish a leave-one-out shortcut by really leaving out the rows where it may be inexact.

    Return None when those are most of the rows: the plain loop is then as quick.
    """
    rows = np.flatnonzero(doubtful)
    if 2 * len(rows) > len(y):
        return None
    for row in mlcore.progress(rows, "Refitting"):
        fitted = clone(model).fit(np.delete(X, row, axis=0), np.delete(y, row))
        predictions[row] = fitted.predict(X[[row]])[0]
    return predictions
