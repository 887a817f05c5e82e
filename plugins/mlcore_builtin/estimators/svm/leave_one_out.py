"""Leave-one-out for two classes, with refits only for the rows that shape the boundary."""

import numpy as np

import mlcore
from mlcore import Array

from .kernels import Kernel, Points
from .problem import Problem
from .solver import solve

_DOUBT = 0.05
"""Decision values this near zero could take either sign within the solvers' tolerance."""


def wins_when_left_out(kernel: Kernel, X: Array, problem: Problem) -> Array:
    """Whether each row is given the positive side by a machine trained on all the others."""
    signs = problem.signs[0]
    points = Points.of(kernel, X).tabulated()
    values = solve(points, problem).values
    ends = [problem.clearance(values, end) for end in problem.best_intercepts(values)]
    # Support vectors lie on the margin only to within the tolerance, and refits start from them.
    clearance = np.minimum(*ends) - 4 * problem.tolerance
    # A row beyond the margin changes nothing by leaving, and one on the wrong side stays there.
    is_right = clearance > 0
    is_wrong = (clearance < -1 - _DOUBT) | np.isin(signs, _lone_signs(signs))
    positive: Array = (signs > 0) ^ is_wrong
    for row in mlcore.progress(np.flatnonzero(~is_right & ~is_wrong).tolist(), "svm refits"):
        positive[row] = _left_out_value(points, X, problem, clearance, row) > 0
    return positive


def _lone_signs(signs: Array) -> list[int]:
    return [sign for sign in (1, -1) if np.count_nonzero(signs == sign) == 1]


def _left_out_value(
    points: Points, X: Array, problem: Problem, clearance: Array, row: int
) -> float:
    others = np.delete(np.arange(len(X)), row)
    rest = problem.take(others)
    nearby = points.take(others)
    solution = solve(nearby, rest, clearance[others])
    value = nearby.value_at(X[row], solution)
    low, high = rest.best_intercepts(solution.values)
    if value + low > _DOUBT or value + high < -_DOUBT:
        return value + low
    # Too close to call: retrace the plain fit step for step.
    fresh = Points.of(points.kernel, X[others])
    solution = solve(fresh, rest)
    return fresh.value_at(X[row], solution) + rest.intercept(solution)
