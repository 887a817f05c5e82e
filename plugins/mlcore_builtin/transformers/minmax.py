import numpy as np

import mlcore
from mlcore_builtin.transformers._scaler import Scaler


class MinMax(Scaler):
    """Put each column's training values between 0 and 1. Other rows may fall outside."""

    def _measure(self, X: mlcore.Array) -> tuple[mlcore.Array, mlcore.Array]:
        least = X.min(axis=0).astype(np.float64)
        return least, X.max(axis=0) - least
