"""An orthonormal basis of the columns, in which a fit without a penalty is well conditioned."""

from dataclasses import dataclass
from typing import Any, Self

import numpy as np
import scipy.linalg

import mlcore
from mlcore_builtin.centring import centre, normalise

# Dividing by one minus a leverage magnifies rounding; closer to 1 than this, refit instead.
LEAST_SLACK = 1e-4
_EPSILON = np.finfo(np.float64).eps
_MOST_SQUARED_CONDITION = 1e4


@dataclass(frozen=True)
class Design:
    """The singular value decomposition of the scaled columns, less what is only rounding."""

    basis: mlcore.Array
    """Orthonormal, shape (rows, rank)."""
    singular: mlcore.Array
    to_coef: mlcore.Array
    """From coordinates in the basis to coefficients, shape (columns, rank)."""
    means: mlcore.Array | None
    """None without an intercept."""
    lengths: mlcore.Array
    clearance: float
    """The factor between the cut-off and the singular value nearest to it."""

    @classmethod
    def factor(cls, X: mlcore.Array, fit_intercept: bool = True) -> Self:
        scaled, means = centre(X, "F") if fit_intercept else (X.astype(np.float64, "F"), None)
        lengths = normalise(scaled)
        shrink = _reciprocal(lengths)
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
        basis = left if kept.all() else left[:, kept]
        return cls(basis, singular[kept], to_coef, means, lengths, clearance)

    @property
    def rank(self) -> int:
        return len(self.singular)

    def solve(self, y: mlcore.Array) -> tuple[mlcore.Array, float]:
        """The coefficients and the intercept that fit `y` by least squares."""
        if self.means is None:
            return self.to_coef @ (y @ self.basis), 0.0
        coef = self.to_coef @ ((y - y.mean()) @ self.basis)
        return coef, float(y.mean() - self.means @ coef)

    def with_constant(self) -> mlcore.Array:
        """The basis, and a last column of unit length for the intercept."""
        rows = len(self.basis)
        return np.column_stack([self.basis, np.full(rows, rows**-0.5)])

    def coordinates(self, contrasts: mlcore.Array) -> mlcore.Array:
        """Weights on the coefficients and the intercept, as weights on `with_constant`.

        A row is NaN if its sum differs between coefficients that fit equally well.
        """
        on_coef, on_intercept = contrasts[:, :-1], contrasts[:, -1:]
        if self.means is None:
            on_intercept = np.zeros_like(on_intercept)
        else:
            on_coef = on_coef - on_intercept * self.means
        on_basis = on_coef @ self.to_coef
        spanned = np.hypot.reduce(on_basis * self.singular, axis=1, initial=0)
        whole = np.hypot.reduce(on_coef * _reciprocal(self.lengths), axis=1, initial=0)
        undetermined = (spanned < whole * (1 - 1e-9)) | on_coef[:, self.lengths == 0].any(axis=1)
        coordinates = np.hstack([on_basis, on_intercept / np.sqrt(len(self.basis))])
        coordinates[undetermined] = np.nan
        return coordinates

    def standard_errors(self, y: mlcore.Array, contrasts: mlcore.Array) -> tuple[Any, float]:
        """Those of the least-squares fit of `y`, and their degrees of freedom."""
        basis = self.basis if self.means is None else self.with_constant()
        freedom = len(y) - basis.shape[1]
        residuals = y - basis @ (y @ basis)
        deviation = np.hypot.reduce(residuals) / np.sqrt(freedom) if freedom else np.nan
        return deviation * np.hypot.reduce(self.coordinates(contrasts), axis=1), freedom

    def notes(self, categories: int) -> list[str]:
        """The indicators of each of `categories` add up to 1, which is no cause for a note."""
        has_intercept = self.means is not None
        needed = len(self.lengths) - max(0, categories - (not has_intercept))
        if self.rank >= needed:
            return []
        cause = (
            "There are more columns to fit than the training rows can determine"
            if len(self.basis) < needed + has_intercept
            else "Some columns are constant or depend on others"
        )
        return [
            f"{cause}, so many sets of coefficients fit equally well: "
            "these are the minimum-norm ones after scaling."
        ]


def _reciprocal(lengths: mlcore.Array) -> Any:
    return np.divide(1, lengths, out=np.zeros_like(lengths), where=lengths > 0)


def _decompose(scaled: mlcore.Array) -> Any:
    """The thin singular value decomposition, in no order. It may overwrite `scaled`."""
    if len(scaled) <= scaled.shape[1]:
        return _svd(scaled)
    # The Gram matrix is several times as quick, but it squares the condition number. So the
    # weak directions are cleared of the strong ones, and then decomposed with care.
    squares, vectors = np.linalg.eigh(scaled.T @ scaled)
    weak = np.count_nonzero(squares * _MOST_SQUARED_CONDITION <= squares[-1])
    singular = np.sqrt(np.abs(squares))
    left = (vectors.T @ scaled.T).T
    left[:, weak:] /= singular[weak:]
    if weak:
        overlap = left[:, weak:].T @ left[:, :weak]
        left[:, :weak], singular[:weak], turn = _svd(left[:, :weak] - left[:, weak:] @ overlap)
        cleared = vectors[:, :weak] - vectors[:, weak:] / singular[weak:] @ overlap
        vectors[:, :weak] = cleared @ turn.T
    return left, singular, vectors.T


def _svd(matrix: mlcore.Array) -> Any:
    return scipy.linalg.svd(matrix, full_matrices=False, overwrite_a=True, check_finite=False)
