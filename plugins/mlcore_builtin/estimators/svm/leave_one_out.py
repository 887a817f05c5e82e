"""Leave-one-out for one decision function, by refits that start from the fit to all rows."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Self

import numpy as np

import mlcore
from mlcore import Array, LeftOut

from .active_set import resume
from .kernels import Kernel, Points
from .problem import Problem, Solution
from .solver import solve

_DOUBT = 0.05
"""Decision values this near zero could take either sign within the solvers' tolerance."""
_NEAR_BOUND = 1e-3


@dataclass(frozen=True)
class Refits:
    """The fits of one model, one for each of `left_out.rows`."""

    left_out: LeftOut
    kernels: list[Kernel]

    @classmethod
    def of(cls, left_out: LeftOut, kernel_for: Callable[[Array], Kernel], learns: bool) -> Self:
        """`learns` says that the kernel depends on the training rows."""
        if not learns:
            return cls(left_out, [kernel_for(left_out.inputs(0))] * len(left_out.rows))
        rows = mlcore.progress(left_out.rows, "svm kernels", quicker=left_out.quicker)
        others = (np.delete(left_out.inputs(i), row, 0) for i, row in enumerate(rows))
        return cls(left_out, list(map(kernel_for, others)))

    def values(
        self, members: Array, problem_without: Callable[[int], Problem], is_fixed: bool
    ) -> Array:
        """Each left-out row's decision value, from a machine trained on the other `members`.

        `problem_without(row)` is the problem on all members, with the costs and targets of the fit
        that lacks that row. `is_fixed` says that it is the same for every row.
        """
        rows, kernel = self.left_out.rows, self.kernels[0]
        same_points = self.left_out.scale is None and len(set(self.kernels)) == 1
        X = self.left_out.inputs(0)
        points, whole = Points.of(kernel, X[members]), problem_without(rows[0])
        start = solve(points, whole)
        values = points.decide(X[rows], start) + whole.intercept(start)
        places = np.full(len(X), -1)
        places[members] = np.arange(len(members))
        refitted = np.ones(len(rows), bool)
        if same_points and is_fixed:
            # A row that is no support vector changes nothing by leaving.
            matters = (start.coef != 0) | (not _fixes_intercept(whole, start))
            refitted = (places[rows] >= 0) & matters[places[rows]]
        if same_points:
            (points,) = points.tabulated([kernel])
        shares = start.coef / whole.C
        for index in mlcore.progress(
            np.flatnonzero(refitted).tolist(), "svm refits", quicker=self.left_out.quicker
        ):
            row, problem = rows[index], problem_without(rows[index])
            if not same_points:
                X = self.left_out.inputs(index)
                points = Points.of(self.kernels[index], X[members])
            is_other = members != row
            # A row that costs nothing is as good as absent.
            without = replace(problem, C=problem.C * is_other)
            coef = shares * without.C
            solution = resume(points, without, coef, points.values(coef))
            if solution is not None and _fixes_intercept(without, solution):
                values[index] = points.decide(X[[row]], solution)[0] + without.intercept(solution)
                if len(problem.signs) > 1 or abs(values[index]) > _DOUBT:
                    continue
            # Too close to call: retrace the plain fit step for step.
            fresh = Points.of(points.kernel, X[members[is_other]])
            rest = problem.take(np.flatnonzero(is_other))
            solution = solve(fresh, rest)
            values[index] = fresh.decide(X[[row]], solution)[0] + rest.intercept(solution)
        return np.asarray(values)


def _fixes_intercept(problem: Problem, solution: Solution) -> bool:
    """Whether some row is clearly on the margin. If none is, solvers can part on the intercept."""
    multipliers = np.abs(solution.coef)
    room = np.minimum(multipliers, problem.C - multipliers)
    return bool(room.max() > _NEAR_BOUND * multipliers.max())
