import numpy as np

import mlcore
from mlcore_builtin.transformers._scaler import Scaler


class MinMax(Scaler):
    """Put each column's training values between 0 and 1. Other rows may fall outside."""

    def _measure(self, X: mlcore.Array) -> tuple[mlcore.Array, mlcore.Array]:
        least = X.min(axis=0).astype(np.float64)
        return least, X.max(axis=0) - least

    def left_out_groups(self, X: mlcore.Array, span_only: bool) -> mlcore.Array:
        """Only a row that alone holds a column's least or greatest value changes the fit."""
        ordered = np.sort(X, axis=0)
        is_extreme = ((ordered[1] > X) | (ordered[-2] < X)).any(axis=1)
        return np.where(is_extreme, np.arange(len(X)), -1)
