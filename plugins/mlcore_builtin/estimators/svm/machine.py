"""What the classifier and the regressor share: parameters, training and decision values."""

from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np
from sklearn.base import BaseEstimator
from sklearn.utils.validation import check_is_fitted, validate_data

import mlcore
from mlcore import Array
from mlcore_builtin.estimators._naming import column_names
from mlcore_builtin.estimators._parameters import (
    COUNT,
    Allowed,
    check_parameters,
    is_number,
    one_of,
)

from .kernels import Kernel, Points
from .memory import strips
from .problem import Problem
from .solver import solve

_MOST_FORMULAS = 3
_MOST_TERMS = 4
_ALLOWED = {
    "kernel": one_of("linear", "rbf", "poly", "sigmoid"),
    "C": Allowed("a number above 0, at most 1e30", lambda C: is_number(C) and 0 < C <= 1e30),
    "gamma": Allowed(
        "a number above 0, scale or auto",
        lambda gamma: gamma > 0 if is_number(gamma) else gamma in ("scale", "auto"),
    ),
    "degree": COUNT,
    "coef0": Allowed("a number", is_number),
    "epsilon": Allowed("a number, at least 0", lambda epsilon: is_number(epsilon) and epsilon >= 0),
}


class Trained(NamedTuple):
    """One decision function."""

    coef: Array
    intercept: float
    weights: Array | None


class SupportVectorMachine(BaseEstimator):
    """Fitted attributes have the names, shapes and signs that `SVC` and `SVR` give them.

    `columns` names the columns in `describe`.
    """

    support_: Array
    support_vectors_: Array
    dual_coef_: Array
    intercept_: Array
    coef_: Array

    def __init__(
        self,
        kernel: str = "linear",
        C: float = 1.0,
        gamma: float | str = "scale",
        degree: int = 3,
        coef0: float = 0.0,
        columns: tuple[str, ...] = (),
    ) -> None:
        self.kernel = kernel
        self.C = C
        self.gamma = gamma
        self.degree = degree
        self.coef0 = coef0
        self.columns = columns

    @property
    def _kernel(self) -> Kernel:
        return Kernel(self.kernel, self.gamma_, self.degree, self.coef0)

    def _choose_kernel(self, X: Array) -> None:
        check_parameters(self, _ALLOWED)
        self.gamma_ = 1 / X.shape[1] if isinstance(self.gamma, str) else self.gamma
        if self.gamma == "scale" and self.kernel != "linear":
            variance = _variance(X)
            self.gamma_ = self.gamma_ / variance if variance else 1.0
        self._kernel.check_range(X)

    def _train(self, X: Array, problem: Problem) -> Trained:
        points = Points.of(self._kernel, X)
        # An absurd C overflows, which shows as a solution that is not usable.
        with np.errstate(all="ignore"):
            solution = solve(points, problem)
        if points.kernel.is_convex and not problem.is_usable(solution):
            raise mlcore.InputError(
                f"svm: rounding errors swamp the fit with kernel={self.kernel} and C={self.C:g} "
                "on values of this size. Use a smaller C, or features=standard."
            )
        intercept = problem.intercept(solution)
        if not points.kernel.is_linear:
            return Trained(solution.coef, intercept, None)
        weights = points.weights(solution)
        return Trained(solution.coef, intercept - weights @ points.origin, weights)

    def _decisions(self, X: Array) -> Iterator[Array]:
        """Decision values of shape (rows, functions), a strip of rows at a time."""
        check_is_fitted(self)
        X = validate_data(self, X, reset=False)
        kernel, width = self._kernel, max(X.shape[1], len(self.intercept_))
        kernel.check_range(X)
        if kernel.is_linear:
            for strip in strips(len(X), width):
                yield X[strip] @ self.coef_.T + self.intercept_
            return
        origin = kernel.origin(self.support_vectors_)
        support = self.support_vectors_ - origin
        for strip in mlcore.progress(strips(len(X), max(width, len(support))), "svm predictions"):
            yield self._weigh(kernel(X[strip] - origin, support)) + self.intercept_

    def _weigh(self, similarities: Array) -> Array:
        """Sum kernel values of shape (rows, support vectors) into each decision function."""
        return np.asarray(similarities @ self.dual_coef_.T)

    def _describe(self, titles: list[str]) -> dict[str, Any]:
        """`titles` has one entry for each decision function."""
        count = len(self.support_)
        learned: dict[str, Any] = {"support_vectors": count}
        summary = f"{self.kernel} kernel, {count:,} support vector{'s' * (count != 1)}"
        if self.kernel == "linear":
            learned |= {"coef": self.coef_.tolist(), "intercept": self.intercept_.tolist()}
        else:
            learned["gamma"] = float(self.gamma_)
            summary += f", gamma {self.gamma_:.4g}"
        lines = [summary]
        if self.kernel == "linear" and len(titles) <= _MOST_FORMULAS:
            lines += [f"{title} {self._formula(number)}" for number, title in enumerate(titles)]
        return learned | {"text": lines}

    def _formula(self, function: int) -> str:
        """A linear decision function, cut down to its largest weights."""
        names, weights = column_names(self), self.coef_[function]
        largest = np.sort(np.argsort(-np.abs(weights), kind="stable")[:_MOST_TERMS])
        terms = [f"{'-+'[int(weights[i] >= 0)]} {abs(weights[i]):.4g} {names[i]}" for i in largest]
        if len(names) > len(terms):
            terms.append(f"+ {len(names) - len(terms):,} more")
        return " ".join([f"{self.intercept_[function]:.4g}", *terms])


def _variance(X: Array) -> float:
    """The variance of all cells, without a float64 copy of them."""
    mean = X.mean(dtype=np.float64)
    with np.errstate(over="ignore"):
        return float(sum(np.square(X[strip] - mean).sum() for strip in strips(*X.shape)) / X.size)
