from typing import Any

import numpy as np

import mlcore
from mlcore_builtin.centring import centre, normalise
from mlcore_builtin.transformers._scaler import Scaler

_LEAST_VARIANCE_LEFT = 1e-3


class Standardizer(Scaler):
    """Give each column mean 0 and population deviation 1.

    Unlike scikit-learn's `StandardScaler`, this never takes a small spread around a large mean
    for a constant.
    """

    def _measure(self, X: mlcore.Array) -> tuple[mlcore.Array, mlcore.Array]:
        centred, mean = centre(X)
        return mean, normalise(centred) / np.sqrt(len(centred))

    def left_out_scaling(self, X: mlcore.Array) -> tuple[mlcore.Array, mlcore.Array]:
        """Take each row back out of the mean and the variance."""
        centred, mean = centre(X)
        others = len(X) - 1
        shift = mean - centred / others
        lengths = normalise(centred)
        left = 1 - np.square(centred) * (len(X) / others)
        # Taking out nearly all of the variance leaves mostly rounding.
        left[left < _LEAST_VARIANCE_LEFT] = np.nan
        scale = np.where(lengths > 0, lengths * np.sqrt(left / others), 1.0)
        shift[:, list(self.unscaled)], scale[:, list(self.unscaled)] = 0, 1
        return shift, scale

    @property
    def mean_(self) -> mlcore.Array:
        return self.shift_

    def __setstate__(self, state: dict[str, Any]) -> None:
        # Format 1 scaled every column, and stored the shift as `mean_`.
        if "mean_" in state:
            state.update(unscaled=(), shift_=state.pop("mean_"))
        super().__setstate__(state)
