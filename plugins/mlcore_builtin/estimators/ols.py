from collections.abc import Sequence
from typing import Any, Self

import numpy as np
from sklearn.base import BaseEstimator, RegressorMixin, clone
from sklearn.utils.validation import check_is_fitted, validate_data

import mlcore
from mlcore_builtin.estimators.linear.design import LEAST_SLACK, Design


class LeastSquares(RegressorMixin, BaseEstimator):
    """Ordinary least squares on columns that are centred and scaled to unit length.

    Scaling first means that no column is lost for being small beside another. Where columns
    depend on each other, `coef_` is the minimum-norm answer after scaling and `notes_` says so,
    unless the cause is only that `categories` of the user's columns were one-hot encoded.
    """

    def __init__(self, fit_intercept: bool = True, categories: int = 0) -> None:
        self.fit_intercept = fit_intercept
        self.categories = categories

    @property
    def depends_on_span_only(self) -> bool:
        return self.fit_intercept

    def fit(self, X: Any, y: Any) -> Self:
        self._fit(*validate_data(self, X, y, y_numeric=True))
        return self

    def _fit(self, X: mlcore.Array, y: mlcore.Array) -> tuple[Design, mlcore.Array]:
        """Also return the factored design and the residuals."""
        design = Design.factor(X, self.fit_intercept)
        coef, intercept = design.solve(y.astype(np.float64))
        # Fitting the residuals, taken in extended precision, wins back the digits lost to rounding.
        fitted = np.einsum("ij,j->i", X, coef.astype(np.longdouble))
        residuals = (y - (fitted + intercept)).astype(np.float64)
        coef_error, intercept_error = design.solve(residuals)
        self.coef_, self.intercept_ = coef + coef_error, intercept + intercept_error
        self.rank_ = design.rank
        self.notes_ = design.notes(self.categories)
        return design, residuals - (X @ coef_error + intercept_error)

    def predict(self, X: Any) -> mlcore.Array:
        check_is_fitted(self)
        return np.asarray(validate_data(self, X, reset=False) @ self.coef_ + self.intercept_)

    def standard_errors(
        self, X: mlcore.Array, y: mlcore.Array, contrasts: mlcore.Array
    ) -> tuple[mlcore.Array, float]:
        return Design.factor(X, self.fit_intercept).standard_errors(y, contrasts)

    def predict_left_out(
        self, left_out: mlcore.LeftOut, variants: Sequence[Self]
    ) -> tuple[list[mlcore.Array], mlcore.Array] | None:
        """A row's error when left out is its residual over one minus its leverage."""
        if left_out.scale is not None and not self.fit_intercept:
            return None
        y, rows = left_out.y, left_out.rows
        design, residuals = clone(self)._fit(left_out.X, y)
        basis = design.basis[rows]
        slack = 1 - np.einsum("ij,ij->i", basis, basis) - self.fit_intercept / len(y)
        # Leaving a row out shrinks a singular value by at most the root of its slack.
        doubtful = slack < max(LEAST_SLACK, (4 / design.clearance) ** 2)
        return [y[rows] - residuals[rows] / np.where(doubtful, 1, slack)] * len(variants), doubtful
