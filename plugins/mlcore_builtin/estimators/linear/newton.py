"""Logistic regression by Newton's method, which keeps a Hessian for as long as it serves."""

from typing import NamedTuple

import numpy as np

import mlcore
from mlcore_builtin.estimators.linear.cholesky import Cholesky

_MOST_STEPS = 200
# The search ends once a step would gain less than this share of the objective.
_TOLERANCE = 1e-10
# A step must shrink the expected gain by this factor, or the Hessian is computed again.
_LEAST_PROGRESS = 0.05
_BLOCK_ROWS = 1024


class _Point(NamedTuple):
    coef: mlcore.Array
    """Shape (scores, columns): one score for two classes, else one for each class."""
    loss: float
    """Without the penalty, as is the gradient."""
    gradient: mlcore.Array
    probabilities: mlcore.Array
    """Shape (scores, rows)."""


class Newton:
    """Minimises the weighted log loss plus a ridge penalty; each `solve` starts from the last.

    The last column of `X` is the intercept's, and `y` holds positions among the classes.
    """

    def __init__(self, X: mlcore.Array, y: mlcore.Array, weights: mlcore.Array) -> None:
        self._X, self._weights = X, weights
        totals = np.log(np.bincount(y, weights))
        scored = np.arange(len(totals)) if len(totals) > 2 else np.array([1])
        self._targets = (y == scored[:, None]).astype(np.float64)
        start = np.zeros((len(scored), X.shape[1]))
        start[:, -1] = (totals[scored] - totals[0]) / X[0, -1]
        self._point = self._evaluate(start)
        self._hessian = hessian(X, self._point.probabilities, weights)
        # The Hessian can be singular: adding the same to every class's score changes nothing, and
        # nor do rows that are already predicted with certainty.
        self._damping = 1e-12 * self._hessian.diagonal()
        self.last_step = np.zeros_like(start)

    def solve(self, penalty: float) -> mlcore.Array | None:
        """The coefficients, or None if they do not settle."""
        point = self._point
        penalties = np.full(point.coef.shape, penalty)
        penalties[:, -1] = 0
        factor, previous = self._factor(penalties), np.inf
        for _ in range(_MOST_STEPS):
            gradient = (point.gradient + penalties * point.coef).ravel()
            step = factor.solve(gradient)
            if not penalty or gradient @ step > _LEAST_PROGRESS * previous:
                self._hessian = hessian(self._X, point.probabilities, self._weights)
                factor = self._factor(penalties)
                step = factor.solve(gradient)
            previous, step = gradient @ step, step.reshape(point.coef.shape)
            objective = _objective(point, penalties)
            if previous <= _TOLERANCE * (1 + objective):
                self._point, self.last_step = point, step
                return point.coef - step
            while _objective(moved := self._evaluate(point.coef - step), penalties) > objective:
                step = step / 2
            point = moved
        return None

    def _factor(self, penalties: mlcore.Array) -> Cholesky:
        return Cholesky(self._hessian, penalties.ravel() + self._damping)

    def _evaluate(self, coef: mlcore.Array) -> _Point:
        scores = coef @ self._X.T
        probabilities, log_total = normalised(scores)
        loss = (log_total - (scores * self._targets).sum(axis=0)) @ self._weights
        gradient = ((probabilities - self._targets) * self._weights) @ self._X
        return _Point(coef, loss, gradient, probabilities)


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


def normalised(scores: mlcore.Array) -> tuple[mlcore.Array, mlcore.Array]:
    """The softmax of scores of shape (scores, rows), and the logarithm of its denominator.

    A single score stands against a score of zero.
    """
    is_single = len(scores) == 1
    peak = np.maximum(scores[0], 0) if is_single else scores.max(axis=0)
    powers = np.exp(scores - peak)
    total = powers[0] + np.exp(-peak) if is_single else powers.sum(axis=0)
    return powers / total, peak + np.log(total)


def _objective(point: _Point, penalties: mlcore.Array) -> float:
    return float(point.loss + np.vdot(penalties * point.coef, point.coef) / 2)
