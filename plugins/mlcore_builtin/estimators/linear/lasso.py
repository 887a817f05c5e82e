from collections.abc import Iterator, Sequence
from typing import Any, Self

import numpy as np

import mlcore
from mlcore_builtin.centring import normalise
from mlcore_builtin.estimators.linear.cholesky import Cholesky
from mlcore_builtin.estimators.linear.regression import PenalisedRegression

# Where columns depend on each other, many answers are equally good. So slight a ridge, on columns
# of unit length, picks the same one of them from any starting point.
_TIE_BREAK = 1e-9
_FEWEST_ENTERING = 10
_AUTO_SHARE = 0.01


class Lasso(PenalisedRegression):
    """Minimises half the mean squared error plus `alpha` times the sum of absolute coefficients."""

    def __init__(self, alpha: float | str = "auto", scale_target: bool = False) -> None:
        self.alpha = alpha
        self.scale_target = scale_target

    def _penalty(self, X: mlcore.Array, y: mlcore.Array) -> float:
        if self.alpha == "auto":
            return _AUTO_SHARE * float(np.abs(y @ X).max()) / len(X)
        return super()._penalty(X, y) * (float(y.std()) if self.scale_target else 1)

    def describe(self) -> dict[str, Any]:
        kept = f"{np.count_nonzero(self.coef_):,} of {len(self.coef_):,} coefficients are not zero"
        return {"alpha": self.alpha_, "text": [f"With a penalty of {self.alpha_:.4g}, {kept}."]}

    def fit_variants(self, X: Any, y: Any, variants: Sequence[Self]) -> None:
        super().fit_variants(X, y, variants)
        for variant in variants:
            variant.notes_ = []
            if variant.alpha_ and not variant.coef_.any():
                variant.notes_.append(
                    f"alpha={variant.alpha} sets every coefficient to zero, so the model "
                    "predicts the mean. Try a smaller alpha."
                )

    def _path(
        self, X: mlcore.Array, y: mlcore.Array, alphas: Sequence[float]
    ) -> Iterator[mlcore.Array]:
        lengths = normalise(X)
        lengths[lengths == 0] = 1
        solver = _ActiveSet(X, y)
        for alpha in alphas:
            yield solver.solve(alpha * len(X) / lengths) / lengths


class _ActiveSet:
    """Given which coefficients are not zero, and their signs, the rest is a linear system.

    Unlike coordinate descent, this ends at the exact answer even on strongly correlated columns.
    """

    def __init__(self, X: mlcore.Array, y: mlcore.Array) -> None:
        self._X, self._moments = X, y @ X
        self._gram = X.T @ X if len(X) >= X.shape[1] else None
        self._coef = np.zeros(X.shape[1])

    def solve(self, penalties: mlcore.Array) -> mlcore.Array:
        """Starts from the previous answer. The next call overwrites the array returned."""
        X, coef = self._X, self._coef
        signs, seen = np.sign(coef), set()
        while True:
            self._descend(signs, penalties)
            signs = np.sign(coef)
            explained = (X @ coef) @ X if self._gram is None else self._gram @ coef
            slopes = self._moments - explained
            excess = np.where(signs == 0, np.abs(slopes) - penalties, 0)
            # Every round lowers the objective, so only rounding can bring back the same signs.
            if excess.max() <= 0 or (pattern := hash(signs.tobytes())) in seen:
                return coef
            seen.add(pattern)
            most = max(_FEWEST_ENTERING, np.count_nonzero(signs) // 4)
            entering = np.argsort(-excess)[: min(most, np.count_nonzero(excess > 0))]
            signs[entering] = np.sign(slopes[entering])

    def _descend(self, signs: mlcore.Array, penalties: mlcore.Array) -> None:
        """Move to the best coefficients that have these signs or are zero."""
        active = np.flatnonzero(signs)
        if self._gram is None:
            columns = self._X[:, active]
            gram = columns.T @ columns
        else:
            gram = self._gram[active][:, active]
        while len(active):
            now, wanted = self._coef[active], signs[active]
            best = Cholesky(gram, _TIE_BREAK).solve(
                self._moments[active] - wanted * penalties[active]
            )
            crossing = best * wanted < 0
            if not crossing.any():
                self._coef[active] = best
                return
            reach = np.divide(now, now - best, out=np.ones_like(now), where=crossing)
            kept = ~crossing | (reach > reach.min())
            self._coef[active] = np.where(kept, now + reach.min() * (best - now), 0)
            active, gram = active[kept], gram[kept][:, kept]
