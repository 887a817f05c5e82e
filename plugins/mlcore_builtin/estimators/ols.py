from dataclasses import dataclass
from typing import Any, Self

import numpy as np
import scipy.linalg
from sklearn.base import BaseEstimator, RegressorMixin, clone
from sklearn.utils.validation import check_is_fitted, validate_data

import mlcore
from mlcore_builtin.centring import centre, normalise
from mlcore_builtin.estimators._fitting import refit_doubtful
from mlcore_builtin.estimators._naming import MOST_LINES, column_names, number, shorten

_EPSILON = np.finfo(np.float64).eps
# Dividing by one minus a leverage magnifies rounding; closer to 1 than this, refit instead.
_LEAST_SLACK = 1e-4
_MOST_SQUARED_CONDITION = 1e4


class LeastSquares(RegressorMixin, BaseEstimator):
    """Ordinary least squares on columns that are centred and scaled to unit length.

    Scaling first means that no column is lost for being small beside another. Where columns
    depend on each other, `coef_` is the minimum-norm answer after scaling and `notes_` says so.
    `columns` names the columns in `describe`.
    """

    def __init__(self, fit_intercept: bool = True, columns: tuple[str, ...] = ()) -> None:
        self.fit_intercept = fit_intercept
        self.columns = columns

    def fit(self, X: Any, y: Any) -> Self:
        self._fit(*validate_data(self, X, y, y_numeric=True))
        return self

    def _fit(self, X: mlcore.Array, y: mlcore.Array) -> tuple["_Design", mlcore.Array]:
        """Also return the factored design and the residuals."""
        design = _Design.factor(X, self.fit_intercept)
        coef, intercept = design.solve(y.astype(np.float64))
        # Fitting the residuals, taken in extended precision, wins back the digits lost to rounding.
        fitted = np.einsum("ij,j->i", X, coef.astype(np.longdouble))
        residuals = (y - (fitted + intercept)).astype(np.float64)
        coef_error, intercept_error = design.solve(residuals)
        self.coef_, self.intercept_ = coef + coef_error, intercept + intercept_error
        self.rank_ = design.basis.shape[1]
        self.effects_ = np.abs(self.coef_) * design.lengths
        self.notes_ = _notes(len(X), X.shape[1], self.rank_, self.fit_intercept)
        return design, residuals - (X @ coef_error + intercept_error)

    def predict(self, X: Any) -> mlcore.Array:
        check_is_fitted(self)
        return np.asarray(validate_data(self, X, reset=False) @ self.coef_ + self.intercept_)

    def leave_one_out(self, X: Any, y: Any) -> mlcore.Array | None:
        """A row's error when left out is its residual over one minus its leverage."""
        model = clone(self)
        X, y = validate_data(model, X, y, y_numeric=True)
        design, residuals = model._fit(X, y)
        slack = 1 - np.einsum("ij,ij->i", design.basis, design.basis) - self.fit_intercept / len(y)
        # Leaving a row out shrinks a singular value by at most the root of its slack.
        doubtful = slack < max(_LEAST_SLACK, (4 / design.clearance) ** 2)
        predictions = y - residuals / np.where(doubtful, 1, slack)
        return refit_doubtful(self, X, y, predictions, doubtful)

    def describe(self) -> dict[str, Any]:
        check_is_fitted(self)
        names = column_names(self)
        order = np.arange(len(names))
        lines = [f"intercept: {number(self.intercept_)}"] if self.fit_intercept else []
        if len(names) > MOST_LINES:
            order = np.argsort(-self.effects_, kind="stable")
            lines.append("Coefficients, by their effect over the column's spread:")
        lines += shorten([f"{names[i]}: {number(self.coef_[i])}" for i in order], "columns")
        return {"coef": self.coef_.tolist(), "intercept": self.intercept_, "text": lines}


@dataclass(frozen=True)
class _Design:
    """The singular value decomposition of the scaled columns, less what is only rounding."""

    basis: mlcore.Array
    """Orthonormal, shape (rows, rank)."""
    to_coef: mlcore.Array
    """From coordinates in the basis to coefficients, shape (columns, rank)."""
    means: mlcore.Array | None
    lengths: mlcore.Array
    clearance: float
    """The factor between the cut-off and the singular value nearest to it."""

    @classmethod
    def factor(cls, X: mlcore.Array, fit_intercept: bool) -> Self:
        scaled, means = centre(X, "F") if fit_intercept else (X.astype(np.float64, "F"), None)
        lengths = normalise(scaled)
        shrink = np.divide(1, lengths, out=np.zeros_like(lengths), where=lengths > 0)
        left, singular, right = _decompose(scaled)
        # Values were rounded before centring, so an offset column (kelvin beside Celsius) is
        # noisier than its spread suggests.
        offsets = 0 if means is None else np.abs(means) * shrink * np.sqrt(len(X))
        cutoffs = _EPSILON * (
            max(X.shape) * singular.max() + 4 * (np.abs(right) * (1 + offsets)).sum(1)
        )
        ratios = singular / cutoffs
        kept = ratios > 1
        clearance = min(ratios[kept].min(initial=np.inf), 1 / ratios[~kept].max(initial=_EPSILON))
        to_coef = shrink[:, None] * right[kept].T / singular[kept]
        return cls(left if kept.all() else left[:, kept], to_coef, means, lengths, clearance)

    def solve(self, y: mlcore.Array) -> tuple[mlcore.Array, float]:
        """The coefficients and the intercept that fit `y`."""
        if self.means is None:
            return self.to_coef @ (y @ self.basis), 0.0
        coef = self.to_coef @ ((y - y.mean()) @ self.basis)
        return coef, float(y.mean() - self.means @ coef)


def _decompose(scaled: mlcore.Array) -> tuple[mlcore.Array, mlcore.Array, mlcore.Array]:
    """The thin singular value decomposition, which may overwrite `scaled`."""
    if len(scaled) > scaled.shape[1]:
        # Several times as quick, but it squares the condition number.
        squares, vectors = np.linalg.eigh(scaled.T @ scaled)
        if squares[0] * _MOST_SQUARED_CONDITION > squares[-1]:
            singular = np.sqrt(squares)
            return scaled @ (vectors / singular), singular, vectors.T
    left, singular, right = scipy.linalg.svd(
        scaled, full_matrices=False, overwrite_a=True, check_finite=False
    )
    return left, singular, right


def _notes(rows: int, columns: int, rank: int, fit_intercept: bool) -> list[str]:
    if rank == columns:
        return []
    too_few_rows = rows < columns + fit_intercept
    cause = (
        "There are more columns to fit than the training rows can determine"
        if too_few_rows
        else "Some columns are constant or depend on others"
    )
    return [
        f"{cause}, so many sets of coefficients fit equally well: "
        "these are the minimum-norm ones after scaling."
    ]
