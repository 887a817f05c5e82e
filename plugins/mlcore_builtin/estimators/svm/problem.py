"""The one optimisation problem behind classification and regression."""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from mlcore import Array

TOLERANCE = 1e-3
"""libsvm's: how far the optimality conditions may be missed, in units of the decision value."""


@dataclass(frozen=True)
class Solution:
    coef: Array
    """Each row's dual coefficient; zero but for support vectors."""
    values: Array
    """Each row's decision value, without the intercept."""
    weights: Array | None = None
    """The linear kernel's weights. Summing rows by `coef` instead can cancel every digit."""

    @classmethod
    def flat(cls, rows: int) -> Self:
        """The model with no support vectors."""
        return cls(np.zeros(rows), np.zeros(rows))


@dataclass(frozen=True)
class Problem:
    """Minimise `|w|² / 2 + sum(C * max(0, signs * (targets - values - intercept)))`.

    `signs` and `targets` have shape (hinges, rows). A row has one hinge in classification, and
    two in regression: the floor and the ceiling of its tube. In the dual, each hinge has a
    multiplier between 0 and C, and a row's coefficient is the signed sum of its multipliers.
    """

    signs: Array
    targets: Array
    C: Array
    """One cost for each row."""
    tolerance: float = TOLERANCE
    total: float = 0.0
    """What the coefficients add up to: not zero when other rows are held fixed."""

    @classmethod
    def separating(cls, signs: Array, C: Array) -> Self:
        return cls(signs[None], signs[None], C)

    @classmethod
    def fitting(cls, y: Array, epsilon: float, C: float, unit: float) -> Self:
        """The problem for `y / unit`, with its solution in the unit of `y`."""
        signs = np.repeat([[1.0], [-1.0]], len(y), axis=1)
        # A fixed tolerance would swamp tiny targets, and be out of reach for huge ones.
        spread = float(y.std()) or 1.0
        tolerance = min(max(TOLERANCE * unit, 1e-9 * spread), TOLERANCE * spread)
        return cls(signs, y - unit * epsilon * signs, np.full(len(y), unit * C), tolerance)

    def take(self, rows: Array | slice) -> Self:
        signs, targets = self.signs[:, rows], self.targets[:, rows]
        return replace(self, signs=signs, targets=targets, C=self.C[rows])

    def bounds(self, solution: Solution) -> tuple[Array, Array]:
        """The least and the greatest intercept with which each row's coefficient is optimal."""
        multipliers = self.signs * solution.coef
        may_grow, may_shrink = multipliers < self.C, multipliers > 0
        is_floor = self.signs > 0
        kinks = self.targets - solution.values
        least = np.where(np.where(is_floor, may_grow, may_shrink), kinks, -np.inf)
        greatest = np.where(np.where(is_floor, may_shrink, may_grow), kinks, np.inf)
        return least.max(axis=0), greatest.min(axis=0)

    def violation(self, solution: Solution) -> float:
        """libsvm's measure of optimality: at most zero when one intercept suits every row."""
        least, greatest = self.bounds(solution)
        return float(least.max() - greatest.min())

    def worst_pair(self, solution: Solution) -> list[int]:
        """The two rows that disagree most about the intercept."""
        least, greatest = self.bounds(solution)
        return [int(least.argmax()), int(greatest.argmin())]

    def is_solved(self, solution: Solution) -> bool:
        # libsvm reaches the tolerance on a kernel rounded to float32, so allow it a little more.
        return self.violation(solution) <= 2 * self.tolerance

    def is_usable(self, solution: Solution) -> bool:
        """Whether a solution that rounding kept from the tolerance is still within a percent."""
        limit = float(np.abs(self.targets).mean()) / 100 + self.tolerance
        return -np.inf < self.violation(solution) <= limit

    def intercept(self, solution: Solution) -> float:
        """libsvm's choice: the mean over rows on the margin, else the middle of what suits all."""
        least, greatest = self.bounds(solution)
        on_margin = least[least == greatest]
        if len(on_margin):
            return float(on_margin.sum() / len(on_margin))
        return float(least.max() + greatest.min()) / 2

    def clearance(self, values: Array, intercept: float) -> Array:
        """How far each row is from costing anything; negative inside the margin."""
        return np.asarray((self.signs * (values + intercept - self.targets)).min(axis=0))
