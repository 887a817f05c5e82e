"""Epsilon-insensitive support vector regression."""

from typing import Any, Self

import numpy as np
from sklearn.base import RegressorMixin
from sklearn.utils.validation import check_is_fitted, validate_data

from mlcore import Array

from .machine import SupportVectorMachine
from .problem import Problem


class SupportVectorRegressor(RegressorMixin, SupportVectorMachine):
    """The model of `sklearn.svm.SVR`, with the linear kernel by default."""

    def __init__(
        self,
        kernel: str = "linear",
        C: float = 1.0,
        gamma: float | str = "scale",
        degree: int = 3,
        coef0: float = 0.0,
        epsilon: float = 0.1,
        columns: tuple[str, ...] = (),
    ) -> None:
        super().__init__(kernel, C, gamma, degree, coef0, columns)
        self.epsilon = epsilon

    def fit(self, X: Array, y: Array) -> Self:
        X, y = validate_data(self, X, y, y_numeric=True)
        self._choose_kernel(X)
        y = y.astype(np.float64)
        level = np.median(y)
        trained = self._train(X, Problem.fitting(y - level, self.epsilon, self.C))
        self.support_ = np.flatnonzero(trained.coef)
        self.support_vectors_ = X[self.support_]
        self.dual_coef_ = trained.coef[None, self.support_]
        self.intercept_ = np.array([trained.intercept + level])
        if trained.weights is not None:
            self.coef_ = trained.weights[None]
        return self

    def predict(self, X: Array) -> Array:
        return np.concatenate(list(self._decisions(X)))[:, 0]

    def describe(self) -> dict[str, Any]:
        check_is_fitted(self)
        return self._describe(["prediction ="])
