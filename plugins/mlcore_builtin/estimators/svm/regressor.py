"""Epsilon-insensitive support vector regression."""

from collections.abc import Sequence
from functools import partial
from typing import Self

import numpy as np
from sklearn.base import RegressorMixin, clone
from sklearn.utils.validation import validate_data

from mlcore import Array, LeftOut

from .machine import SupportVectorMachine
from .problem import Problem


class SupportVectorRegressor(RegressorMixin, SupportVectorMachine):
    """The model of `sklearn.svm.SVR`, with the linear kernel by default.

    With `scale_target`, `C` and `epsilon` apply to the target over its training standard
    deviation. Predictions and fitted attributes are in the target's own unit either way.
    """

    def __init__(
        self,
        kernel: str = "linear",
        C: float = 1.0,
        gamma: float | str = "scale",
        degree: int = 3,
        coef0: float = 0.0,
        epsilon: float = 0.1,
        scale_target: bool = False,
    ) -> None:
        super().__init__(kernel, C, gamma, degree, coef0)
        self.epsilon = epsilon
        self.scale_target = scale_target

    def fit_variants(self, X: Array, y: Array, variants: Sequence[Self]) -> None:
        for variant in variants:
            rows, targets = validate_data(variant, X, y, y_numeric=True)
            variant._choose_kernel(rows)
        level = np.median(targets.astype(np.float64))
        problems = [variant._problem(targets - level) for variant in variants]
        solved = self._train_variants(rows, variants, problems)
        for variant, trained in zip(variants, solved, strict=True):
            variant.support_ = np.flatnonzero(trained.coef)
            variant.support_vectors_ = rows[variant.support_]
            variant.dual_coef_ = trained.coef[None, variant.support_]
            variant.intercept_ = np.array([trained.intercept + level])
            if trained.weights is not None:
                variant.coef_ = trained.weights[None]

    def predict(self, X: Array) -> Array:
        return np.concatenate(list(self._decisions(X)))[:, 0]

    def predict_left_out(
        self, left_out: LeftOut, variants: Sequence[Self]
    ) -> tuple[list[Array], Array] | None:
        level, answers = np.median(left_out.y), []
        for model in map(clone, variants):
            if (refits := model._refits(left_out)) is None:
                return None
            problem_without = partial(model._problem, left_out.y - level)
            values = refits.values(
                np.arange(len(left_out.y)), problem_without, not self.scale_target
            )
            answers.append(values + level)
        return answers, np.zeros(len(left_out.rows), bool)

    def _problem(self, y: Array, without: int | None = None) -> Problem:
        """The row `without` has no say in the target's unit."""
        training = y if without is None else np.delete(y, without)
        unit = training.std() if self.scale_target else 1.0
        return Problem.fitting(y, self.epsilon, self.C, unit or 1.0)
