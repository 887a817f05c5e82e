from typing import Any, Self

import numpy as np
from sklearn.base import BaseEstimator, TransformerMixin
from sklearn.utils.extmath import svd_flip
from sklearn.utils.validation import check_is_fitted

import mlcore
from mlcore_builtin.centring import centre
from mlcore_builtin.transformers._rows import as_rows

# Below this share of the largest variance, the covariance matrix has too few correct digits.
_FAINTEST_IN_COVARIANCE = 1e-8


class PrincipalComponents(TransformerMixin, BaseEstimator):
    """Project on the directions of most variance, in float64 and with no random choice.

    An integer `n_components` is a count. A float is the share of variance to keep.
    """

    def __init__(self, n_components: float = 0.95) -> None:
        self.n_components = n_components

    def fit(self, X: Any, y: Any = None) -> Self:
        rows = as_rows(self, X, fitting=True)
        height, width = rows.shape
        if self.n_components > min(height, width):
            raise mlcore.InputError(
                f"features.n_components={self.n_components} is too many: {height:,} training rows "
                f"of {width:,} columns have at most {min(height, width):,} components."
            )
        centred, self.mean_ = centre(rows)
        directions = self._from_covariance(centred) if height > width else None
        if directions is None:
            _, spreads, directions = np.linalg.svd(centred, full_matrices=False)
            directions = directions[: self._count(spreads**2)]
        self.components_ = svd_flip(None, directions.copy(), u_based_decision=False)[1]
        return self

    def _from_covariance(self, centred: mlcore.Array) -> mlcore.Array | None:
        """The leading directions by the quicker way, or None where it would blur them."""
        variances, vectors = np.linalg.eigh(centred.T @ centred)
        count = self._count(variances[::-1].clip(min=0))
        is_sharp = variances[-count] > _FAINTEST_IN_COVARIANCE * variances[-1]
        return vectors.T[::-1][:count] if is_sharp else None

    def _count(self, variances: mlcore.Array) -> int:
        if not isinstance(self.n_components, float):
            return int(self.n_components)
        if self.n_components == 1:
            return len(variances)
        explained = variances.cumsum()
        return int(np.searchsorted(explained, self.n_components * explained[-1])) + 1

    def transform(self, X: Any) -> mlcore.Array:
        return np.asarray((as_rows(self, X) - self.mean_) @ self.components_.T)

    def get_feature_names_out(self, input_features: Any = None) -> mlcore.Array:
        check_is_fitted(self)
        return np.array([f"pca{i}" for i in range(len(self.components_))], dtype=object)
