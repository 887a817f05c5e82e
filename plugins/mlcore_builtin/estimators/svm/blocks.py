"""Block coordinate descent, for thousands of support vectors."""

from dataclasses import replace
from itertools import count

import numpy as np

import mlcore
from mlcore import Array

from . import interior_point, memory
from .kernels import Points
from .problem import Problem, Solution

_FIRST_SIZE = 768
_PASSES_A_SIZE = 8


def descend(points: Points, problem: Problem, solution: Solution) -> Solution:
    """Improve `solution` by solving for a block of rows at a time, with the others held fixed."""
    rng = np.random.default_rng(0)
    size, visited = min(_FIRST_SIZE, memory.MOST_ROWS), 0
    block = np.arange(0)
    for _ in mlcore.progress(count(), "svm blocks"):
        if problem.violation(solution) <= problem.tolerance:
            break
        # Small blocks are cheapest, but only large ones make headway on an ill-conditioned problem.
        visited += size
        if visited > _PASSES_A_SIZE * len(points):
            size, visited = min(2 * size, memory.MOST_ROWS), 0
        block = _next_block(problem, solution, block, size, rng)
        improved = _solve_block(points, problem, solution, block)
        if improved is None:
            break
        solution = improved
    return solution


def _next_block(
    problem: Problem, solution: Solution, last: Array, size: int, rng: np.random.Generator
) -> Array:
    """Rows that want a higher intercept, rows that want a lower, and the last block's margin.

    The worst rows alone lie close together and can barely move, so some are drawn at random.
    """
    least, greatest = problem.bounds(solution)
    intercept = problem.intercept(solution)
    kept = last[least[last] == greatest[last]][: size // 2]
    each = (size - len(kept)) // 4
    chosen = []
    for urge in (least - intercept, intercept - greatest):
        violators = np.flatnonzero(urge > 0)
        chosen.append(np.argpartition(-urge, each)[:each])
        chosen.append(rng.choice(violators, min(each, len(violators)), replace=False))
    return np.append(np.setdiff1d(np.concatenate(chosen), kept), kept)


def _solve_block(
    points: Points, problem: Problem, solution: Solution, block: Array
) -> Solution | None:
    """None when rounding leaves nothing to gain."""
    inside, part = points.take(block), problem.take(block)
    old = solution.coef[block]
    from_outside = solution.values[block] - inside.values(old)
    targets = part.targets - from_outside - problem.intercept(solution)
    part = replace(part, targets=targets, total=old.sum() - solution.coef.sum())
    solved = interior_point.solve(inside, part)
    if not part.violation(solved) < problem.violation(solution):
        return None
    coef = solution.coef.copy()
    coef[block] = solved.coef
    return Solution(coef, solution.values + points.values(coef - solution.coef))
