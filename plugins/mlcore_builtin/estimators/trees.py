"""scikit-learn's decision trees, made to see very small numbers.

Its trees take values within 1e-7 of each other for equal, so they would ignore a concentration in
moles. Such a column is magnified for the fit, by a power of two, which changes no digit.
"""

from typing import Any, Self

import numpy as np
from sklearn import tree
from sklearn.base import BaseEstimator, is_classifier

import mlcore

_LEAST_SPAN = 1e-4


class Magnifying(BaseEstimator):
    """For a tree or a forest, whose fitted trees end up in the units of the rows as given."""

    reads_calendar = True

    def fit(self, X: Any, y: Any, sample_weight: Any = None) -> Self:
        by_column, by_target = _magnification(X), _magnification(y)
        # These two parameters count in the target's unit.
        if is_classifier(self) or self.ccp_alpha or self.min_impurity_decrease:
            by_target = None
        super().fit(
            X if by_column is None else X * by_column,
            y if by_target is None else y * by_target,
            sample_weight,
        )
        for nodes in (each.tree_ for each in getattr(self, "estimators_", [self])):
            if by_column is not None:
                splits = nodes.feature >= 0
                nodes.threshold[splits] /= by_column[nodes.feature[splits]]
            if by_target is not None:
                nodes.value[:, :, 0] /= by_target
        return self


def _magnification(values: Any) -> mlcore.Array | None:
    """A factor for each column, or None where none is needed."""
    if not (isinstance(values, np.ndarray) and values.dtype.kind == "f" and values.size):
        return None
    spans = np.fmax.reduce(values) - np.fmin.reduce(values)
    is_small = (spans > 0) & (spans < _LEAST_SPAN)
    return np.where(is_small, np.ldexp(1.0, -np.frexp(spans)[1]), 1) if is_small.any() else None


class DecisionTreeClassifier(Magnifying, tree.DecisionTreeClassifier):
    pass


class DecisionTreeRegressor(Magnifying, tree.DecisionTreeRegressor):
    pass
