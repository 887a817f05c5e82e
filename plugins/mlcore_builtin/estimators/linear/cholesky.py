"""Cholesky factors without SciPy's checks, which take longer than a small solve."""

import numpy as np
from scipy.linalg.lapack import dpotrf, dpotrs

import mlcore


class Cholesky:
    """Solves with a positive semi-definite matrix plus `diagonal`, whatever the columns' scales.

    Where rounding makes the sum singular, the least ridge that mends it is added.
    """

    def __init__(self, matrix: mlcore.Array, diagonal: mlcore.Array | float) -> None:
        for ridge in (0, 1e-13, 1e-10, 1e-7, 1e-4):
            # The transpose is the same matrix, in the order that LAPACK reads.
            total = matrix.T.astype(np.float64, order="F")
            np.fill_diagonal(total, matrix.diagonal() * (1 + ridge) + diagonal)
            self._factor, failed = dpotrf(total, lower=True, clean=False, overwrite_a=True)
            if not failed:
                return
        raise np.linalg.LinAlgError("the columns' values are too large or too small to solve with")

    def solve(self, right: mlcore.Array) -> mlcore.Array:
        solution: mlcore.Array = dpotrs(self._factor, right, lower=True)[0]
        return solution
