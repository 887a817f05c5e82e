"""Mehrotra's primal-dual interior-point method.

It needs a few dozen steps however the data is scaled, where libsvm can need millions.
"""

import numpy as np

import mlcore
from mlcore import Array
from mlcore_builtin.estimators._threads import blas_threads_for

from .kernels import Points
from .newton import NewtonSystem, newton_system
from .problem import Problem, Solution

_MOST_STEPS = 300
_CLOSE_GAP = 1e-7
"""The duality gap, relative to the objective, below which a solution is worth checking."""
_ROUNDING_GAP = 1e-17
_NEAR_BOUND = 1e-3
"""The most that rounding to a bound may move a multiplier, as a share of C."""
_STEP_SHARE = 0.995
"""How much of the way to the boundary a step goes."""


def solve(points: Points, problem: Problem) -> Solution:
    """Solve to a hundredth of the problem's tolerance, or as closely as rounding allows."""
    flat = Solution.flat(len(points))
    if problem.total == 0 and problem.violation(flat) <= 0:
        return flat  # Every row fits in the tube. Relative to an objective of 0, no gap is small.
    with blas_threads_for(len(points) * points.rank**2):
        return _CentralPath(newton_system(points), problem).follow()


class _CentralPath:
    """The iterate: two positive arrays of shape (2, hinges, rows) whose product is led to zero.

    `room` holds each multiplier's distance from 0 and from C. `slack` holds how far its hinge
    is on the free side of the kink, and how far on the costly side.
    """

    def __init__(self, system: NewtonSystem, problem: Problem) -> None:
        self.system, self.problem = system, problem
        shape = (2, *problem.signs.shape)
        self.room = np.full(shape, problem.C / 2)
        self.slack = np.full(shape, np.abs(problem.targets).mean() + problem.tolerance)
        self.is_vanishing = np.zeros(shape, dtype=bool)

    def follow(self) -> Solution:
        best, least_violation = None, np.inf
        for _ in mlcore.progress(iter(range(_MOST_STEPS)), "svm steps"):
            gap = self.step()
            if gap > _CLOSE_GAP:
                continue
            solution = self.rounded()
            violation = self.problem.violation(solution)
            if violation < least_violation:
                best, least_violation = solution, violation
            if violation <= self.problem.tolerance / 100 or not gap > _ROUNDING_GAP:
                break
        return best or self.rounded()

    def step(self) -> float:
        """Take a predictor-corrector step, and return the relative duality gap."""
        system, problem, room, slack = self.system, self.problem, self.room, self.slack
        signs = problem.signs
        coef = (signs * room[0]).sum(axis=0)
        values = system.solution(coef).values
        shortfall = signs * (problem.targets - values - system.intercept)
        stiffness = slack / room
        ease = 1 / (stiffness[0] + stiffness[1] + system.least_stiffness)
        system.factor(ease.sum(axis=0))

        def direction(aim: Array) -> tuple[Array, Array, float]:
            """The changes that bring `slack` to `aim`, to first order, and how far they may go."""
            pull = ease * (shortfall + aim[0] - aim[1])
            shift = system.shift(coef, (signs * pull).sum(axis=0), problem.total)
            growth = pull - ease * signs * shift
            room_change = np.array([growth, -growth])
            slack_change = aim - slack - stiffness * room_change
            fastest = -min((room_change / room).min(), (slack_change / slack).min())
            return room_change, slack_change, _STEP_SHARE / max(fastest, _STEP_SHARE)

        gap = np.vdot(room, slack)
        room_change, slack_change, length = direction(np.zeros((2, 1, 1)))
        hoped = np.vdot(room + length * room_change, slack + length * slack_change)
        centre = (hoped / gap) ** 3 * gap / room.size
        room_change, slack_change, length = direction((centre - room_change * slack_change) / room)

        # Of a pair whose product vanishes, the one that shrinks faster is the one that ends at 0.
        self.is_vanishing = room_change * slack < slack_change * room
        room += length * room_change
        slack += length * slack_change
        system.advance(length)
        # This is of the objective's size at the optimum, and free of cancellation on the way.
        return float(np.vdot(room, slack) / np.vdot(room[0], np.abs(problem.targets)))

    def rounded(self) -> Solution:
        """The solution with the multipliers that are heading for 0 or C put there."""
        nearer_zero = self.room[0] < self.room[1]
        at_bound = np.where(nearer_zero, *self.is_vanishing)
        at_bound &= self.room.min(axis=0) < _NEAR_BOUND * self.problem.C
        multipliers = np.where(at_bound, np.where(nearer_zero, 0, self.problem.C), self.room[0])
        return self.system.solution((self.problem.signs * multipliers).sum(axis=0))
