"""What ridge and lasso share: several penalties are fitted, and predict, together."""

from collections.abc import Iterable, Sequence
from typing import Any, Self

import numpy as np
from sklearn.base import BaseEstimator, RegressorMixin
from sklearn.utils.validation import check_is_fitted, validate_data

import mlcore
from mlcore_builtin.centring import centre
from mlcore_builtin.estimators._parameters import Allowed, check_parameters, is_number
from mlcore_builtin.estimators._threads import blas_threads_for
from mlcore_builtin.estimators.linear.design import Design

_ALLOWED = {"alpha": Allowed("a number, at least 0", lambda value: is_number(value) and value >= 0)}


class PenalisedRegression(RegressorMixin, BaseEstimator):
    """Least squares with a penalty of weight `alpha` on the coefficients, but not the intercept."""

    def __init__(self, alpha: Any = 1.0) -> None:
        self.alpha = alpha

    def _penalty(self, X: mlcore.Array, y: mlcore.Array) -> float:
        """The number that `alpha` stands for on these centred rows."""
        check_parameters(self, _ALLOWED)
        return float(self.alpha)

    def _path(
        self, X: mlcore.Array, y: mlcore.Array, alphas: Sequence[float]
    ) -> Iterable[mlcore.Array]:
        """The coefficients for each of the positive, falling `alphas`. `X` and `y` are centred."""
        raise NotImplementedError

    def fit(self, X: Any, y: Any) -> Self:
        self.fit_variants(X, y, [self])
        return self

    def fit_variants(self, X: Any, y: Any, variants: Sequence[Self]) -> None:
        X, y = validate_data(self, X, y, y_numeric=True)
        centred, means = centre(X)
        mean = y.mean(dtype=np.float64)
        with blas_threads_for(X.size * min(X.shape)):
            for variant in variants:
                variant.alpha_ = variant._penalty(centred, y - mean)
            alphas = sorted({variant.alpha_ for variant in variants} - {0}, reverse=True)
            coefs = dict(zip(alphas, self._path(centred, y - mean, alphas), strict=True))
            if any(variant.alpha_ == 0 for variant in variants):
                coefs[0] = Design.factor(X).solve(y - mean)[0]
        for variant in variants:
            variant.n_features_in_ = X.shape[1]
            variant.coef_ = coefs[variant.alpha_]
            variant.intercept_ = float(mean - means @ variant.coef_)

    def predict(self, X: Any) -> mlcore.Array:
        return self.predict_variants(X, [self])[0]

    def predict_variants(self, X: Any, variants: Sequence[Self]) -> list[mlcore.Array]:
        check_is_fitted(self)
        X = validate_data(self, X, reset=False)
        return [X @ variant.coef_ + variant.intercept_ for variant in variants]

    def standard_errors(
        self, X: mlcore.Array, y: mlcore.Array, contrasts: mlcore.Array
    ) -> tuple[mlcore.Array, float] | None:
        return Design.factor(X).standard_errors(y, contrasts) if self.alpha == 0 else None
