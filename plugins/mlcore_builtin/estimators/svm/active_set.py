"""Solving from the solution of a nearly equal problem, by moving one row at a time."""

import numpy as np

from mlcore import Array

from .kernels import Points
from .problem import Problem, Solution

_MOST_MOVES = 200
_RIDGE = 1e-12
"""Keeps the equations solvable when the rows on the margin depend on each other."""
_ROUNDING = 1e-14


def resume(points: Points, problem: Problem, coef: Array, values: Array) -> Solution | None:
    """The optimum, from coefficients within their bounds and their decision values.

    The rows whose coefficients are between bounds are free. Each move solves for those, and stops
    short if one reaches a bound; otherwise it frees the row that is furthest from optimal. None
    when that does not end soon, or rounding would swamp it.
    """
    coef, sides = coef.copy(), np.sign(coef)
    is_free = (coef != 0) & (np.abs(coef) < problem.C)
    for _ in range(_MOST_MOVES):
        free = np.flatnonzero(is_free)
        if not len(free):
            return None
        gram, side, C = points.take(free).gram(), sides[free], problem.C[free]
        largest = gram.diagonal().max()
        if not 0 < _ROUNDING * largest * np.abs(coef).sum() < problem.tolerance:
            return None
        targets = np.where(side > 0, problem.targets[0, free], problem.targets[-1, free])
        change, intercept = _step(gram / largest, (targets - values[free]) / largest, -coef.sum())

        multipliers, growth = side * coef[free], side * change
        ends = np.where(growth > 0, C, 0)
        reach = np.divide(ends - multipliers, growth, out=np.ones(len(free)), where=growth != 0)
        first = reach.argmin()
        multipliers = (multipliers + min(reach[first], 1) * growth).clip(0, C)
        if reach[first] < 1:
            multipliers[first], is_free[free[first]] = ends[first], False
        before = coef.copy()
        coef[free] = side * multipliers
        values = values + points.values(coef - before)
        if reach[first] < 1:
            continue

        least, greatest = problem.bounds(Solution(coef, values))
        if least.max() - greatest.min() <= problem.tolerance:
            return Solution(coef, values)
        too_low, too_high = least - intercept * largest, intercept * largest - greatest
        worst = np.maximum(too_low, too_high).argmax()
        is_free[worst] = True
        sides[worst] = np.sign(coef[worst]) or (1 if too_low[worst] > too_high[worst] else -1)
    return None


def _step(gram: Array, shortfall: Array, total: float) -> tuple[Array, float]:
    """Changes that add up to `total`, and an intercept, that put these rows on the margin."""
    size = len(gram)
    system = np.ones((size + 1, size + 1))
    system[:size, :size], system[size, size] = gram + _RIDGE * np.eye(size), 0
    solved = np.linalg.solve(system, np.append(shortfall, total))
    return solved[:size], solved[size]
