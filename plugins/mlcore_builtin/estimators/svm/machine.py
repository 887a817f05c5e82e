"""What the classifier and the regressor share: parameters, training and decision values."""

import operator
from collections.abc import Iterator, Sequence
from functools import partial
from typing import Any, NamedTuple, Self

import numpy as np
from sklearn.base import BaseEstimator
from sklearn.utils.validation import check_is_fitted, validate_data

import mlcore
from mlcore import Array
from mlcore_builtin.estimators._parameters import (
    COUNT,
    Allowed,
    check_parameters,
    is_number,
    one_of,
)
from mlcore_builtin.estimators._threads import workers_for

from .kernels import Kernel, Points
from .leave_one_out import Refits
from .memory import strips
from .problem import Problem
from .solver import solve

_MOST_DEGREE = 100
_MOST_DESCRIBED_WEIGHTS = 100_000


def _are_class_weights(weights: Any) -> bool:
    if isinstance(weights, dict):
        return all(is_number(weight) and weight > 0 for weight in weights.values())
    return weights in ("balanced", None)


_ALLOWED = {
    "kernel": one_of("linear", "rbf", "poly", "sigmoid"),
    "C": Allowed("a number above 0, at most 1e30", lambda C: is_number(C) and 0 < C <= 1e30),
    "gamma": Allowed(
        "a number above 0, scale or auto",
        lambda gamma: gamma > 0 if is_number(gamma) else gamma in ("scale", "auto"),
    ),
    "degree": Allowed(
        f"a whole number from 1 to {_MOST_DEGREE}",
        lambda degree: COUNT.accepts(degree) and degree <= _MOST_DEGREE,
    ),
    "class_weight": Allowed(
        "balanced, None or a weight above 0 for each label", _are_class_weights
    ),
    "coef0": Allowed("a number", is_number),
    "epsilon": Allowed("a number, at least 0", lambda epsilon: is_number(epsilon) and epsilon >= 0),
}


class Trained(NamedTuple):
    """One decision function."""

    coef: Array
    intercept: float
    weights: Array | None


class SupportVectorMachine(BaseEstimator):
    """Fitted attributes have the names, shapes and signs that `SVC` and `SVR` give them."""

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
    ) -> None:
        self.kernel = kernel
        self.C = C
        self.gamma = gamma
        self.degree = degree
        self.coef0 = coef0

    def fit(self, X: Array, y: Array) -> Self:
        self.fit_variants(X, y, [self])
        return self

    def fit_variants(self, X: Array, y: Array, variants: Sequence[Self]) -> None:
        """Fit models that differ only in `C` and `gamma`."""
        raise NotImplementedError

    @property
    def _kernel(self) -> Kernel:
        return Kernel(self.kernel, self.gamma_, self.degree, self.coef0)

    def _choose_kernel(self, X: Array) -> Kernel:
        check_parameters(self, _ALLOWED)
        self.gamma_ = 1 / X.shape[1]
        if self._learns_gamma:
            variance = _variance(X)
            self.gamma_ = self.gamma_ / variance if variance else 1.0
        elif self.kernel != "linear" and not isinstance(self.gamma, str):
            self.gamma_ = self.gamma
        self._kernel.check_range(X)
        return self._kernel

    @property
    def _learns_gamma(self) -> bool:
        return self.gamma == "scale" and self.kernel != "linear"

    def _refits(self, left_out: mlcore.LeftOut) -> Refits | None:
        """None for a kernel with several optima, where the start would decide the result."""
        if not self._choose_kernel(left_out.inputs(0)).is_convex:
            return None
        return Refits.of(left_out, self._choose_kernel, self._learns_gamma)

    def _train_variants(
        self, X: Array, variants: Sequence[Self], problems: Sequence[Problem]
    ) -> list[Trained]:
        """One matrix of distances serves every gamma, and one kernel matrix every C."""
        points = Points.of(self._kernel, X)
        if len(variants) == 1:
            return [variants[0]._train(points, problems[0])]
        kernels = list(dict.fromkeys(variant._kernel for variant in variants))
        # The largest C takes longest, so it starts first.
        order = sorted(range(len(variants)), key=lambda index: -variants[index].C)
        trained: dict[int, Trained] = {}
        # A linear fit seldom needs more than a corner of its kernel matrix.
        for seen in [points] if self.kernel == "linear" else points.tabulated(kernels):
            own = [index for index in order if variants[index]._kernel == seen.kernel]
            # Ctrl-C waits for the workers, so fits that could be long stay in this thread.
            with workers_for(0 if seen.table is None else len(X) * X.size) as workers:
                fits = [partial(variants[index]._train, seen, problems[index]) for index in own]
                trained.update(zip(own, workers.map(operator.call, fits), strict=True))
        return [trained[index] for index in range(len(variants))]

    def _train(self, points: Points, problem: Problem) -> Trained:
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
                yield (self.coef_ @ X[strip].T).T + self.intercept_
            return
        origin = kernel.origin(self.support_vectors_)
        support = self.support_vectors_ - origin
        for strip in mlcore.progress(strips(len(X), max(width, len(support))), "svm predictions"):
            yield self._weigh(kernel(X[strip] - origin, support)) + self.intercept_

    def _weigh(self, similarities: Array) -> Array:
        """Sum kernel values of shape (rows, support vectors) into each decision function."""
        return np.asarray(similarities @ self.dual_coef_.T)

    def describe(self) -> dict[str, Any]:
        check_is_fitted(self)
        count = len(self.support_)
        learned: dict[str, Any] = {"support_vectors": count}
        noun = "support vector" if count == 1 else "support vectors"
        summary = f"{self.kernel} kernel, {count:,} {noun}"
        if self.kernel != "linear":
            learned["gamma"] = float(self.gamma_)
            summary += f", gamma {self.gamma_:.4g}"
        elif self.coef_.size <= _MOST_DESCRIBED_WEIGHTS:
            learned |= {"coef": self.coef_.tolist(), "intercept": self.intercept_.tolist()}
        return learned | {"text": [summary]}


def _variance(X: Array) -> float:
    """The variance of all cells, without a float64 copy of them."""
    mean = X.mean(dtype=np.float64)
    with np.errstate(over="ignore"):
        return float(sum(np.square(X[strip] - mean).sum() for strip in strips(*X.shape)) / X.size)
