from typing import Any

import numpy as np

import mlcore
from mlcore_builtin.centring import centre, normalise
from mlcore_builtin.transformers._scaler import Scaler


class Standardizer(Scaler):
    """Give each column mean 0 and population deviation 1.

    Unlike scikit-learn's `StandardScaler`, this never takes a small spread around a large mean
    for a constant.
    """

    def _measure(self, X: mlcore.Array) -> tuple[mlcore.Array, mlcore.Array]:
        centred, mean = centre(X)
        return mean, normalise(centred) / np.sqrt(len(centred))

    @property
    def mean_(self) -> mlcore.Array:
        return self.shift_

    def __setstate__(self, state: dict[str, Any]) -> None:
        # Format 1 scaled every column, and stored the shift as `mean_`.
        if "mean_" in state:
            state.update(unscaled=(), shift_=state.pop("mean_"))
        super().__setstate__(state)
