"""The linear algebra of an interior-point step: by columns if linear, else by rows.

Both forms find the change `shift` in each row's decision value (intercept included) for which
changing the coefficients by `pull - ease * shift` leaves the model consistent with them.
"""

from typing import Protocol

import numpy as np
from scipy.linalg.blas import dtrsv

from mlcore import Array

from .kernels import Points
from .memory import strips
from .problem import Solution


class NewtonSystem(Protocol):
    intercept: float
    least_stiffness: Array | float
    """Damping that keeps rounding errors out of the coefficients."""

    def factor(self, ease: Array) -> None:
        """Prepare for steps in which each row's coefficient gives way by `ease`."""

    def shift(self, coef: Array, pull: Array, total: float) -> Array:
        """Solve for a full step from `coef`, after which the coefficients add up to `total`."""

    def advance(self, length: float) -> None:
        """Move the model by a fraction of the step last solved for."""

    def solution(self, coef: Array) -> Solution:
        """The present model, with these coefficients."""


def newton_system(points: Points) -> NewtonSystem:
    return _ByColumns(points.vectors) if points.kernel.is_linear else _ByRows(points.gram())


class _ByColumns:
    """One unknown a column: linear in the rows, and indifferent to the columns' scales."""

    def __init__(self, X: Array) -> None:
        self.varies = np.asarray(X.any(axis=0))
        X = X if self.varies.all() else X[:, self.varies]
        self.basis = None
        if X.shape[1] > len(X):
            # The rows span fewer directions. Their kernel matrix would lose the small columns.
            self.basis, triangle = np.linalg.qr(X.T)
            X = triangle.T
        # One row for each column, and a last of ones for the intercept.
        self.design = np.vstack([X.T, np.ones(len(X))])
        self.model = np.zeros(len(self.design))
        self.cholesky = Cholesky()
        self.intercept = 0.0
        self.least_stiffness: Array | float = 0.0

    def factor(self, ease: Array) -> None:
        size, rows = self.design.shape
        matrix = np.diag(np.append(np.ones(size - 1), 0))
        for strip in strips(rows, size):
            scaled = self.design[:, strip] * np.sqrt(ease[strip])
            matrix += scaled @ scaled.T
        self.cholesky.factor(matrix, 0.0)

    def shift(self, coef: Array, pull: Array, total: float) -> Array:
        right = self.design @ (coef + pull) - np.append(self.model[:-1], total)
        self.step = self.cholesky.solve(right)
        return np.asarray(self.step @ self.design)

    def advance(self, length: float) -> None:
        self.model += length * self.step
        self.intercept = self.model[-1]

    def solution(self, coef: Array) -> Solution:
        slopes, weights = self.model[:-1], np.zeros(len(self.varies))
        weights[self.varies] = slopes if self.basis is None else self.basis @ slopes
        return Solution(coef, slopes @ self.design[:-1], weights)


class _ByRows:
    """One unknown a row, for any kernel."""

    def __init__(self, gram: Array) -> None:
        self.gram = gram
        self.least_stiffness: Array | float = 1e-14 * gram.diagonal()
        self.cholesky = Cholesky()
        self.intercept = 0.0

    def factor(self, ease: Array) -> None:
        self.ease = ease
        self.cholesky.factor(self.gram, 1 / ease)
        self.per_intercept = self.cholesky.solve(np.ones(len(ease)))

    def shift(self, coef: Array, pull: Array, total: float) -> Array:
        change = self.cholesky.solve(pull / self.ease)
        self.step = (coef.sum() + change.sum() - total) / self.per_intercept.sum()
        return np.asarray((pull - change + self.step * self.per_intercept) / self.ease)

    def advance(self, length: float) -> None:
        self.intercept += length * self.step

    def solution(self, coef: Array) -> Solution:
        return Solution(coef, self.gram @ coef)


class Cholesky:
    def factor(self, matrix: Array, extra: Array | float) -> None:
        """Factor `matrix + diag(extra)`, nudged if rounding has left it short of definite."""
        self.upper: Array = np.empty((0, 0))  # Frees the last factor before making the next.
        diagonal = matrix.diagonal().copy()
        for nudge in 10.0 ** np.arange(-15, 1):
            np.fill_diagonal(matrix, diagonal * (1 + nudge) + extra)
            try:
                # SciPy's version would run on a second pool of threads that fights NumPy's.
                self.upper = np.linalg.cholesky(matrix.T).T
                break
            except np.linalg.LinAlgError:
                continue
        np.fill_diagonal(matrix, diagonal)

    def solve(self, right: Array) -> Array:
        return np.asarray(dtrsv(self.upper, dtrsv(self.upper, right, trans=1)))
