from collections.abc import Iterator, Sequence
from typing import Self

import numpy as np

import mlcore
from mlcore_builtin.centring import centre
from mlcore_builtin.estimators.linear.cholesky import Cholesky
from mlcore_builtin.estimators.linear.design import LEAST_SLACK
from mlcore_builtin.estimators.linear.regression import PenalisedRegression

# The most that leaving a row out may change a column's penalty, as a share of it. Each step of
# the correction shrinks its error by this factor or more.
_MOST_CHANGE = 0.5
_SETTLED = 1e-12
# A tiny penalty on dependent columns would leave the leverages few correct digits.
_MOST_CONDITION = 1e9
# With more columns than both this and the rows, the shortcut's square matrices cost too much.
_MOST_COLUMNS = 2000


class Ridge(PenalisedRegression):
    """Minimises the sum of squared errors plus `alpha` times the sum of squared coefficients."""

    def _path(
        self, X: mlcore.Array, y: mlcore.Array, alphas: Sequence[float]
    ) -> Iterator[mlcore.Array]:
        if len(X) > X.shape[1]:
            gram, moments = X.T @ X, y @ X
            return (Cholesky(gram, alpha).solve(moments) for alpha in alphas)
        kernel = X @ X.T
        return (Cholesky(kernel, alpha).solve(y) @ X for alpha in alphas)

    def predict_left_out(
        self, left_out: mlcore.LeftOut, variants: Sequence[Self]
    ) -> tuple[list[mlcore.Array], mlcore.Array] | None:
        """As for least squares, but scaling a column scales its penalty, a little for each row."""
        (count, width), rows = left_out.X.shape, left_out.rows
        if width > max(count, _MOST_COLUMNS) or not all(variant.alpha for variant in variants):
            return None
        X, y = centre(left_out.X)[0], left_out.y - left_out.y.mean()
        squares = np.ones((1, width)) if left_out.scale is None else left_out.scale**2
        usual = np.median(squares, axis=0)
        changes = np.broadcast_to(squares - usual, (len(rows), width))
        doubtful = (np.abs(changes) > _MOST_CHANGE * usual).any(axis=1)
        scaled = np.flatnonzero(changes.any(axis=0))
        changes = np.where(doubtful[:, None], 0, changes[:, scaled])
        gram, moments, own, predictions = X.T @ X, y @ X, X[rows], []
        for variant in variants:
            factor = Cholesky(gram, variant.alpha * usual)
            coef, inverse = factor.solve(moments), factor.solve(np.eye(width))
            if (inverse.diagonal() * gram.diagonal()).max() > _MOST_CONDITION:
                return None
            reach = own @ inverse
            pull = _pull(reach[:, scaled], inverse[np.ix_(scaled, scaled)], variant.alpha * changes)
            leverages = np.einsum("ij,ij->i", own, reach) - (pull * reach[:, scaled]).sum(axis=1)
            residuals = y[rows] - own @ coef + pull @ coef[scaled]
            slack = 1 - 1 / count - leverages
            doubtful |= slack < LEAST_SLACK
            predictions.append(left_out.y[rows] - residuals / np.where(doubtful, 1, slack))
        return predictions, doubtful


def _pull(reach: mlcore.Array, inverse: mlcore.Array, changes: mlcore.Array) -> mlcore.Array:
    """For each row x, `changes * u`, where u solves (A + diag(changes)) u = x.

    `inverse` is that of A, and `reach` is x times it; all are cut to the columns that change.
    """
    solved, largest = reach, np.abs(reach).max(axis=0)
    for _ in range(60):
        previous, solved = solved, reach - (changes * solved) @ inverse
        if (np.abs(solved - previous) <= _SETTLED * largest).all():
            break
    return np.asarray(changes * solved)
