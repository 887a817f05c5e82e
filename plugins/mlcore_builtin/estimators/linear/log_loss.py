"""The loss of logistic regression, and two ways to minimise it with a ridge penalty."""

from typing import NamedTuple

import numpy as np

import mlcore
from mlcore_builtin.estimators.linear.cholesky import Cholesky

_MOST_NEWTON_STEPS, _MOST_LBFGS_STEPS = 500, 1000
# Newton's method ends once a step would gain less than this share of the objective.
_TOLERANCE = 1e-10
# A step must shrink the expected gain by this factor, or the Hessian is computed again.
_LEAST_PROGRESS = 0.05
# Computing a Hessian takes about as long as one step for every so many coefficients.
_COEFFICIENTS_A_STEP = 30
_BLOCK_ROWS = 1024


class _Point(NamedTuple):
    coef: mlcore.Array
    """Shape (scores, columns): one score for two classes, else one for each class."""
    loss: float
    """Without the penalty, as is the gradient."""
    gradient: mlcore.Array
    probabilities: mlcore.Array
    """Shape (scores, rows)."""

    def objective(self, penalties: mlcore.Array) -> float:
        return float(self.loss + np.vdot(penalties * self.coef, self.coef) / 2)

    def slope(self, penalties: mlcore.Array) -> mlcore.Array:
        return np.ravel(self.gradient + penalties * self.coef)


class LogLoss:
    """The last column of `X` is the intercept's, and `y` holds positions among the classes."""

    def __init__(self, X: mlcore.Array, y: mlcore.Array, weights: mlcore.Array) -> None:
        self.X, self.weights = X, weights
        totals = np.log(np.bincount(y, weights).clip(min=1e-9))
        scored = np.arange(len(totals)) if len(totals) > 2 else np.array([1])
        self._targets = y == scored[:, None]
        coef = np.zeros((len(scored), X.shape[1]))
        coef[:, -1] = (totals[scored] - totals[0]) / X[0, -1]
        self.start = self.at(coef)

    def at(self, coef: mlcore.Array) -> _Point:
        scores = coef @ self.X.T
        probabilities, log_total = softmax(scores)
        loss = (log_total - (scores * self._targets).sum(axis=0)) @ self.weights
        gradient = ((probabilities - self._targets) * self.weights) @ self.X
        return _Point(coef, loss, gradient, probabilities)

    def penalties(self, penalty: float) -> mlcore.Array:
        """For each coefficient: the intercepts have none."""
        penalties = np.full(self.start.coef.shape, penalty, np.float64)
        penalties[:, -1] = 0
        return penalties


class Newton:
    """Newton's method. It keeps a Hessian while that serves, and starts from its last answer."""

    def __init__(self, loss: LogLoss) -> None:
        self._loss, self._point = loss, loss.start
        self._hessian = hessian(loss.X, loss.start.probabilities, loss.weights)
        # The Hessian can be singular: adding the same to every class's score changes nothing, and
        # nor do rows that are already predicted with certainty.
        self._damping = 1e-12 * self._hessian.diagonal()
        self.last_step = np.zeros_like(loss.start.coef)

    def solve(self, penalty: float) -> tuple[mlcore.Array, bool]:
        """The coefficients, and whether they settled."""
        loss, point, penalties = self._loss, self._point, self._loss.penalties(penalty)
        diagonal = penalties.ravel() + self._damping
        # Without a penalty, effects are published to many digits, so every step is exact.
        patience = len(diagonal) // _COEFFICIENTS_A_STEP if penalty else 0
        inverse, gain = _InverseHessian(self._hessian, diagonal), np.inf
        for _ in range(_MOST_NEWTON_STEPS):
            slope, objective = point.slope(penalties), point.objective(penalties)
            step = inverse.times(slope)
            is_slow = not penalty or slope @ step > _LEAST_PROGRESS * gain
            if is_slow and len(inverse.steps) > patience:
                self._hessian = hessian(loss.X, point.probabilities, loss.weights)
                inverse = _InverseHessian(self._hessian, diagonal)
                step = inverse.times(slope)
            gain, step = float(slope @ step), step.reshape(point.coef.shape)
            if gain <= _TOLERANCE * (1 + objective):
                self._point, self.last_step = point, step
                return point.coef - step, True
            while (moved := loss.at(point.coef - step)).objective(penalties) > objective:
                step = step / 2
            inverse.steps.append((step.ravel(), slope - moved.slope(penalties)))
            point = moved
        return point.coef, False


class _InverseHessian:
    """That of an earlier point, corrected as in BFGS by what the steps since then have shown."""

    def __init__(self, hessian: mlcore.Array, diagonal: mlcore.Array) -> None:
        self._factor = Cholesky(hessian, diagonal)
        self.steps: list[tuple[mlcore.Array, mlcore.Array]] = []
        """Each step, and the change of slope over it."""

    def times(self, slope: mlcore.Array) -> mlcore.Array:
        corrections = []
        for step, change in reversed(self.steps):
            if (curvature := step @ change) > 0:
                weight = step @ slope / curvature
                slope = slope - weight * change
                corrections.append((step, change / curvature, weight))
        product = self._factor.solve(slope)
        for step, change, weight in reversed(corrections):
            product += (weight - change @ product) * step
        return product


class Lbfgs:
    """L-BFGS with scikit-learn's tolerance, which is too loose to start from another answer."""

    def __init__(self, loss: LogLoss) -> None:
        self._loss = loss

    def solve(self, penalty: float) -> tuple[mlcore.Array, bool]:
        """The coefficients, and whether they settled."""
        from scipy.optimize import minimize

        loss, penalties = self._loss, self._loss.penalties(penalty)
        total = loss.weights.sum()

        def mean_objective(coef: mlcore.Array) -> tuple[float, mlcore.Array]:
            point = loss.at(coef.reshape(penalties.shape))
            return point.objective(penalties) / total, point.slope(penalties) / total

        options = {"maxiter": _MOST_LBFGS_STEPS, "maxls": 50, "gtol": 1e-4, "ftol": 1e-14}
        start = loss.start.coef.ravel()
        found = minimize(mean_objective, start, jac=True, method="L-BFGS-B", options=options)
        return found.x.reshape(penalties.shape), found.success


def hessian(X: mlcore.Array, probabilities: mlcore.Array, weights: mlcore.Array) -> mlcore.Array:
    """Of the loss, for the coefficients one class after another."""
    count, width = len(probabilities), X.shape[1]
    own = np.sqrt(weights * probabilities * (1 - probabilities))
    within = np.zeros((count, width, width))
    total = np.zeros((count * width, count * width))
    for start in range(0, len(X), _BLOCK_ROWS):
        rows = slice(start, start + _BLOCK_ROWS)
        for block, roots in zip(within, own, strict=True):
            weighted = X[rows] * roots[rows, None]
            block += weighted.T @ weighted
        if count > 1:
            roots = (probabilities[:, rows] * np.sqrt(weights[rows])).T
            weighted = (roots[:, :, None] * X[rows, None]).reshape(len(roots), -1)
            total -= weighted.T @ weighted
    diagonal = np.arange(count)
    total.reshape(count, width, count, width)[diagonal, :, diagonal] = within
    return total


def softmax(scores: mlcore.Array) -> tuple[mlcore.Array, mlcore.Array]:
    """The softmax of scores of shape (scores, rows), and the logarithm of its denominator.

    A single score stands against a score of zero.
    """
    is_single = len(scores) == 1
    peak = np.maximum(scores[0], 0) if is_single else scores.max(axis=0)
    powers = np.exp(scores - peak)
    total = powers[0] + np.exp(-peak) if is_single else powers.sum(axis=0)
    return powers / total, peak + np.log(total)
