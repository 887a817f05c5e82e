"""What the steps that shift and scale each column share."""

from collections.abc import Sequence
from typing import Any, Self

import numpy as np
from sklearn.base import BaseEstimator, OneToOneFeatureMixin, TransformerMixin

import mlcore
from mlcore_builtin.transformers._rows import as_rows


class Scaler(OneToOneFeatureMixin, TransformerMixin, BaseEstimator):
    """`(X - shift_) / scale_` in float64, but for the columns at the positions `unscaled`.

    A constant column is only shifted.
    """

    mixed_units = False

    def __init__(self, unscaled: Sequence[int] = ()) -> None:
        self.unscaled = unscaled

    def _measure(self, X: mlcore.Array) -> tuple[mlcore.Array, mlcore.Array]:
        """Each column's shift and spread."""
        raise NotImplementedError

    def fit(self, X: Any, y: Any = None) -> Self:
        rows = as_rows(self, X, fitting=True)
        width = rows.shape[1]
        scaled = np.setdiff1d(np.arange(width), self.unscaled) if self.unscaled else slice(None)
        shift, spread = np.zeros(width), np.zeros(width)
        shift[scaled], spread[scaled] = self._measure(rows[:, scaled])
        self.shift_, self.scale_ = shift, np.where(spread > 0, spread, 1.0)
        return self

    def transform(self, X: Any) -> mlcore.Array:
        scaled: mlcore.Array = as_rows(self, X) - self.shift_
        scaled /= self.scale_
        return scaled

    def get_origins_out(self, origins: Sequence[mlcore.Origin]) -> list[mlcore.Origin]:
        shifts, scales = self.shift_.tolist(), self.scale_.tolist()
        return list(map(mlcore.Origin.rescaled, origins, shifts, scales))
