"""Solving a problem on few of its rows, since only the support vectors matter."""

from itertools import count

import numpy as np

import mlcore
from mlcore import Array

from . import blocks, interior_point, lagrangian, libsvm, memory
from .kernels import Points
from .problem import Problem, Solution

_LEAST_SAMPLE = 400
_SPARE_ROWS = 50
_LEAST_LAGRANGIAN_ROWS = 1000
# Past either, computing the kernel by matrix products makes block descent the quicker.
_MOST_LIBSVM_COLUMNS = 400
_MOST_LIBSVM_ROWS = 30_000
_LIBSVM_ITERATIONS_A_ROW = 500


def solve(points: Points, problem: Problem) -> Solution:
    """Solve on a sample, then again on the rows near that model's margin, until all rows agree."""
    if not points.kernel.is_convex:
        return libsvm.attempt(points, problem)
    size = len(points)
    solve_exactly = _ExactSolver()
    solution = Solution.flat(size)
    rows = _sample(points)
    times_used = np.zeros(size, dtype=int)
    most = _most_rank(points)
    may_try_lagrangian = points.kernel.is_linear and points.rank <= memory.MOST_ROWS
    for _ in mlcore.progress(count(), "svm rounds"):
        if 2 * len(rows) >= size and points.rank <= most:
            break
        # The worst pair guarantees progress, and that a sample has both classes.
        rows = np.union1d(rows, problem.worst_pair(solution))
        inside, part = points.take(rows), problem.take(rows)
        if inside.rank > most:
            return blocks.descend(points, problem, solution)
        solved = solve_exactly(inside, part)
        solution = _extend(points, rows, solved)
        # When the worst pair was in the set already, only rounding is left to blame.
        is_stuck = all(row in rows for row in problem.worst_pair(solution))
        if is_stuck or problem.violation(solution) <= problem.tolerance:
            return solution
        # A row that keeps being picked stays for good, so that the sets cannot go round in circles.
        times_used[rows] += 1
        kept = np.flatnonzero((solution.coef != 0) | (times_used > 2))
        intercept = part.intercept(solved)
        rows = _next_rows(points, kept, problem.clearance(solution.values, intercept))
        if may_try_lagrangian and len(rows) >= _LEAST_LAGRANGIAN_ROWS:
            may_try_lagrangian = False
            if found := lagrangian.attempt(points, problem, solution, intercept):
                return found
    return solve_exactly(points, problem)


def _most_rank(points: Points) -> int:
    """The largest set to solve at once. Past the budget, libsvm computes the kernel itself."""
    suits_libsvm = len(points) <= _MOST_LIBSVM_ROWS and points.columns <= _MOST_LIBSVM_COLUMNS
    return max(memory.MOST_ROWS, len(points) if suits_libsvm else 0)


def _sample(points: Points) -> Array:
    size = max(_LEAST_SAMPLE, min(2 * points.columns, len(points) // 5), len(points) // 16)
    return np.arange(0, len(points), max(1, len(points) // min(size, memory.MOST_ROWS // 2)))


def _near_margin(clearance: Array) -> Array:
    """The rows inside the margin, and the nearest others, which may well move into it."""
    inside = int(np.count_nonzero(clearance <= 0))
    wanted = min(inside + inside // 2 + _SPARE_ROWS, len(clearance))
    return np.argpartition(clearance, wanted - 1)[:wanted]


def _next_rows(points: Points, kept: Array, clearance: Array) -> Array:
    """`kept` and the rows near the margin, thinned to fit the budget while that is worth a try."""
    rows = np.union1d(kept, _near_margin(clearance))
    most = _most_rank(points) - 2  # The worst pair is still to come.
    room = most - len(kept)
    if points.take(rows).rank <= most or room < most // 8:
        return rows
    new = np.setdiff1d(rows, kept)
    new = new[np.argsort(clearance[new])]
    # Thinning evenly matters: the worst rows alone are mostly noise, and would invert the model.
    stride = 1 + np.count_nonzero(clearance[new] < 0) // room
    return np.union1d(kept, new[::stride][:room])


def _extend(points: Points, rows: Array, solved: Solution) -> Solution:
    """The model solved on `rows`, as a solution for all the points."""
    coef = np.zeros(len(points))
    coef[rows] = solved.coef
    values = points.values(coef) if solved.weights is None else points.vectors @ solved.weights
    return Solution(coef, values, solved.weights)


class _ExactSolver:
    """libsvm, which is unbeatable on easy problems, else the interior-point method."""

    too_few = 0
    """Iterations that libsvm has already found not to be enough."""

    def __call__(self, points: Points, problem: Problem) -> Solution:
        size = len(points)
        if points.rank > memory.MOST_ROWS:
            solution = libsvm.attempt(points, problem, _LIBSVM_ITERATIONS_A_ROW * size)
            is_solved = problem.is_solved(solution)
            return solution if is_solved else blocks.descend(points, problem, solution)
        # Costs are rough nanoseconds; a clock would make the answer depend on the machine's load.
        interior_point_cost = 20 * (150_000 + size * (100 + points.rank**2 // 100))
        iterations = min(interior_point_cost, 2 * 10**9) // (2 * size)
        if size <= memory.MOST_ROWS and iterations > max(size, 3 * self.too_few):
            solution = libsvm.attempt(points, problem, iterations)
            if problem.is_solved(solution):
                return solution
            self.too_few = iterations
        return interior_point.solve(points, problem)
