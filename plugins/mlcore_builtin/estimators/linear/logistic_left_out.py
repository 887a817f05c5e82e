"""Leave-one-out for penalised logistic regression of two classes.

Without one row the coefficients hardly move. So every refit starts from the fit to all rows and
steps with that fit's Hessian, and a block of refits takes each step in two matrix products.
"""

import numpy as np
from scipy.special import expit

import mlcore
from mlcore import Array
from mlcore_builtin.estimators.linear.cholesky import Cholesky
from mlcore_builtin.estimators.linear.log_loss import LogLoss, Newton, hessian

_MOST_STEPS = 25
_TOLERANCE = 1e-6
"""A refit ends once a step could move the left-out row's log odds by no more than this."""
_BLOCK_CELLS = 1_000_000


class LeftOutFits:
    def __init__(self, left_out: mlcore.LeftOut, is_second_class: Array) -> None:
        X, self._rows, self._y = left_out.X, left_out.rows, is_second_class
        self._quicker = left_out.quicker
        scale = np.ones((1, X.shape[1])) if left_out.scale is None else left_out.scale
        usual = np.median(scale, axis=0)
        # The intercept takes up any shift, and scaling a column only changes its penalty.
        self._X = np.column_stack([(X - X.mean(axis=0, dtype=float)) / usual, np.ones(len(X))])
        weights = np.pad((scale / usual) ** 2, ((0, 0), (0, 1)))
        self._penalty_weights = np.broadcast_to(weights, (len(self._rows), self._X.shape[1]))
        self._loss = LogLoss(self._X, is_second_class.astype(np.intp), np.ones(len(X)))
        self._newton = Newton(self._loss)

    def log_odds(self, penalty: float) -> Array:
        """Of each left-out row, or NaN where its refit did not settle."""
        (start,), _ = self._newton.solve(penalty)
        shares = expit(self._X @ start)
        curvature = hessian(self._X, shares[None], self._loss.weights)
        inverse = Cholesky(curvature, self._loss.penalties(penalty)[0]).solve(np.eye(len(start)))
        size = max(_BLOCK_CELLS // len(self._X), 32)
        blocks = [slice(first, first + size) for first in range(0, len(self._rows), size)]
        with np.errstate(all="ignore"):
            found = [
                self._refit(block, penalty, start, shares * (1 - shares), inverse)
                for block in mlcore.progress(blocks, "Refitting", quicker=self._quicker)
            ]
        return np.concatenate(found)

    def _refit(
        self, block: slice, penalty: float, start: Array, variances: Array, inverse: Array
    ) -> Array:
        X, rows = self._X, self._rows[block]
        penalties, own = penalty * self._penalty_weights[block], X[rows]
        # Sherman and Morrison's formula takes each row's own part out of the inverse Hessian.
        pulls = own @ inverse
        reach = (pulls * own).sum(axis=1)
        slack = 1 - variances[rows] * reach
        coef, found = np.tile(start, (len(rows), 1)), np.full(len(rows), np.nan)
        active = np.flatnonzero(slack > _TOLERANCE)
        for _ in range(_MOST_STEPS):
            errors = expit(coef[active] @ X.T) - self._y
            errors[np.arange(len(active)), rows[active]] = 0
            slopes = errors @ X + penalties[active] * coef[active]
            extra = (pulls[active] * slopes).sum(axis=1) * (variances[rows] / slack)[active]
            steps = slopes @ inverse + pulls[active] * extra[:, None]
            coef[active] -= steps
            settled = (slopes * steps).sum(axis=1) * (reach / slack)[active] < _TOLERANCE**2
            done, active = active[settled], active[~settled]
            found[done] = (coef[done] * own[done]).sum(axis=1)
            if not len(active):
                break
        return found
