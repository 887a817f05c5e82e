from typing import Any, Self

import numpy as np
from sklearn.base import BaseEstimator, OneToOneFeatureMixin, TransformerMixin

import mlcore
from mlcore_builtin.centring import centre, normalise
from mlcore_builtin.transformers._rows import as_rows


class Standardizer(OneToOneFeatureMixin, TransformerMixin, BaseEstimator):
    """Give each column mean 0 and population deviation 1, in float64.

    A constant column is only shifted. Unlike scikit-learn's `StandardScaler`, this never takes
    a small spread around a large mean for a constant.
    """

    def fit(self, X: Any, y: Any = None) -> Self:
        centred, self.mean_ = centre(as_rows(self, X, fitting=True))
        deviations = normalise(centred) / np.sqrt(len(centred))
        self.scale_ = np.where(deviations > 0, deviations, 1.0)
        return self

    def transform(self, X: Any) -> mlcore.Array:
        scaled: mlcore.Array = as_rows(self, X) - self.mean_
        scaled /= self.scale_
        return scaled
