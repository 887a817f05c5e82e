from collections.abc import Sequence
from typing import Any, Self

import numpy as np
from sklearn.base import BaseEstimator, RegressorMixin, clone
from sklearn.utils.validation import check_is_fitted, validate_data

import mlcore


class Ridge(RegressorMixin, BaseEstimator):
    """Ridge regression through one singular value decomposition, which serves every `alpha`."""

    def __init__(self, alpha: float = 1.0) -> None:
        self.alpha = alpha

    def fit(self, X: Any, y: Any) -> Self:
        self.fit_variants(*validate_data(self, X, y, dtype=np.float64, y_numeric=True), [self])
        return self

    def fit_variants(self, X: mlcore.Array, y: mlcore.Array, variants: Sequence[Self]) -> None:
        """A sweep over `alpha` calls this once, with a model for each value."""
        centre, level = X.mean(axis=0, dtype=np.float64), y.mean()
        left, singular, axes = np.linalg.svd(X - centre, full_matrices=False)
        projection = left.T @ (y - level)
        for variant in variants:
            variant.centre_, variant.singular_, variant.axes_ = centre, singular, axes
            variant.coef_ = axes.T @ (singular * projection / (singular**2 + variant.alpha))
            variant.intercept_ = level - centre @ variant.coef_

    def predict(self, X: Any) -> mlcore.Array:
        check_is_fitted(self)
        return validate_data(self, X, dtype=np.float64, reset=False) @ self.coef_ + self.intercept_

    def leave_one_out(self, X: mlcore.Array, y: mlcore.Array) -> mlcore.Array | None:
        """Leaving a row out scales its residual by 1 / (1 - its leverage)."""
        model = clone(self).fit(X, y)
        along_axes = (X - model.centre_) @ model.axes_.T
        leverage = 1 / len(y) + along_axes**2 @ (1 / (model.singular_**2 + self.alpha))
        if leverage.max() > 1 - 1e-6:
            # The division would lose its digits; None makes mlcore run the plain loop.
            return None
        return y - (y - model.predict(X)) / (1 - leverage)
