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
        X, y = validate_data(self, X, y, dtype=np.float64, y_numeric=True)
        self.centre_, self.level_ = X.mean(axis=0), y.mean()
        left, self.singular_, self.axes_ = np.linalg.svd(X - self.centre_, full_matrices=False)
        self.projection_ = left.T @ (y - self.level_)
        self.coef_ = self._coefficients(self.alpha)
        self.intercept_ = self.level_ - self.centre_ @ self.coef_
        return self

    def predict(self, X: Any) -> mlcore.Array:
        return self.predict_variants(X, [self])[0]

    def predict_variants(self, X: Any, variants: Sequence[Self]) -> list[mlcore.Array]:
        check_is_fitted(self)
        centred = validate_data(self, X, dtype=np.float64, reset=False) - self.centre_
        return [centred @ self._coefficients(variant.alpha) + self.level_ for variant in variants]

    def leave_one_out(self, X: mlcore.Array, y: mlcore.Array) -> mlcore.Array | None:
        """Leaving a row out scales its residual by 1 / (1 - its leverage)."""
        model = clone(self).fit(X, y)
        along_axes = (X - model.centre_) @ model.axes_.T
        leverage = 1 / len(y) + along_axes**2 @ (1 / (model.singular_**2 + self.alpha))
        if leverage.max() > 1 - 1e-6:
            # The division would lose its digits; None makes mlcore run the plain loop.
            return None
        return y - (y - model.predict(X)) / (1 - leverage)

    def _coefficients(self, alpha: float) -> mlcore.Array:
        return self.axes_.T @ (self.singular_ * self.projection_ / (self.singular_**2 + alpha))
