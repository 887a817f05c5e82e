from collections.abc import Iterator, Sequence

import mlcore
from mlcore_builtin.estimators.linear.cholesky import Cholesky
from mlcore_builtin.estimators.linear.regression import PenalisedRegression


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
