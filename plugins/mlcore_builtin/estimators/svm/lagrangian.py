"""The augmented Lagrangian method with Newton steps, for the linear kernel on many rows.

Each round minimises a smoothed hinge loss, which is curved only for rows near the margin. A step
therefore costs a system in those rows, where an interior-point step needs them all.
"""

from functools import partial

import numpy as np
from scipy.optimize import brentq

import mlcore
from mlcore import Array
from mlcore_builtin.estimators._threads import blas_threads_for

from .kernels import Points
from .newton import Cholesky
from .problem import Problem, Solution

_MOST_STEPS = 150
_FIRST_STIFFNESS = 5
"""At the start, a multiplier rises from 0 to C over a typical target divided by this."""
_MOST_FIRST_CURVATURE = 250
_STIFFENING = 2
_ROUGHLY = 0.1
"""A round ends when a step gains this share of what moving the multipliers will."""
_SPARE_ROWS = 1500


def attempt(points: Points, problem: Problem, start: Solution, intercept: float) -> Solution | None:
    """From a rough model. None if the optimum is not reached soon, as on badly scaled columns."""
    X, tolerance = points.vectors, problem.tolerance / 10
    search = _Search(X, problem, points.weights(start), intercept)
    with blas_threads_for(len(X) * points.columns):
        for _ in mlcore.progress(iter(range(_MOST_STEPS)), "svm rounds"):
            search.run_round()
            coef = (problem.signs * search.multipliers).sum(axis=0)
            if problem.violation(Solution(coef, search.values)) <= tolerance:
                # The steps make the weights agree with the coefficients only in the end.
                weights = coef @ X
                solution = Solution(coef, X @ weights, weights)
                is_balanced = abs(coef.sum()) <= 1e-6 * np.abs(coef).max()
                if is_balanced and problem.violation(solution) <= tolerance:
                    return solution
            if search.steps >= _MOST_STEPS:
                break
    return None


class _Search:
    def __init__(self, X: Array, problem: Problem, weights: Array, intercept: float) -> None:
        self.X, self.problem, self.steps = X, problem, 0
        self.weights, self.intercept, self.values = weights, intercept, X @ weights
        self.multipliers = np.zeros(problem.signs.shape)
        by_cost = _FIRST_STIFFNESS * problem.C.mean() / np.abs(problem.targets).mean()
        self.stiffness = min(by_cost, _MOST_FIRST_CURVATURE * len(X) / np.vdot(X, X))

    def run_round(self) -> None:
        """Minimise over the rows near the margin, then move their multipliers."""
        rows = self._near_margin()
        X, part = self.X[rows], self.problem.take(rows)
        start, stiffness = self.multipliers[:, rows], self.stiffness
        shortfall = part.signs * (part.targets - self.values[rows] - self.intercept)
        # A multiplier is this, cut off at 0 and C.
        wanted = start + stiffness * shortfall
        now = wanted.clip(0, part.C)
        # The rows that were on the margin will mostly return to it.
        curved = (now == wanted) | ((start > 0) & (start < part.C))
        while self.steps < _MOST_STEPS:
            self.steps += 1
            coef = (part.signs * now).sum(axis=0)
            pull = coef @ X - self.weights
            step, shift = _newton_step(X[curved.any(axis=0)], stiffness, pull, coef.sum())
            move = part.signs * (X @ step + shift)
            slope = partial(self._slope, step, wanted, move, part.C)
            gain = -slope(0)
            length = brentq(slope, 0, 1, rtol=0.01) if gain > 0 and slope(1) > 0 else 1.0
            self.weights = self.weights + length * step
            self.intercept += length * shift
            wanted -= length * stiffness * move
            now = wanted.clip(0, part.C)
            curved = now == wanted
            if gain <= _ROUGHLY * np.square(now - start).sum() / stiffness:
                break
        self.multipliers[:, rows], self.values = now, self.X @ self.weights
        self.stiffness *= _STIFFENING

    def _slope(self, step: Array, wanted: Array, move: Array, C: Array, length: float) -> float:
        """Of the smoothed objective, after `length` times a step."""
        multipliers = (wanted - length * self.stiffness * move).clip(0, C)
        return float((self.weights + length * step) @ step - np.vdot(multipliers, move))

    def _near_margin(self) -> Array | slice:
        clearance = self.problem.clearance(self.values, self.intercept)
        clearance[self.multipliers.any(axis=0)] = 0
        wanted = 3 * np.count_nonzero(clearance <= 0) // 2 + _SPARE_ROWS
        if 2 * wanted > len(clearance):
            return slice(None)
        return np.argpartition(clearance, wanted)[:wanted]


def _newton_step(
    curved: Array, stiffness: float, pull: Array, excess: float
) -> tuple[Array, float]:
    """The change in the weights and in the intercept, given the rows on the curved part."""
    if not len(curved):
        return pull, excess / stiffness / len(pull)
    # Centring these rows takes the intercept out of the system.
    centre = curved.mean(axis=0)
    curved -= centre
    right = pull - excess * centre
    if len(curved) < len(pull):
        step = right - _solve(curved @ curved.T, 1 / stiffness, curved @ right) @ curved
    else:
        step = _solve(curved.T @ curved, 1 / stiffness, right / stiffness)
    return step, excess / stiffness / len(curved) - centre @ step


def _solve(matrix: Array, extra: float, right: Array) -> Array:
    cholesky = Cholesky()
    cholesky.factor(matrix, extra)
    return cholesky.solve(right)
