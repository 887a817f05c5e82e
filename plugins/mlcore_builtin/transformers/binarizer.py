from typing import Any, Literal, Self

import numpy as np
from sklearn.base import BaseEstimator, OneToOneFeatureMixin, TransformerMixin
from sklearn.utils import Tags

import mlcore
from mlcore_builtin.transformers._rows import above, as_rows, image_stack_shape

_HALF_A_BYTE = 128


class Binarizer(OneToOneFeatureMixin, TransformerMixin, BaseEstimator):
    """`X > threshold`, as uint8.

    `threshold` is a number, or says how to learn one: `midrange` is the middle of all training
    values, and `median` is each column's own. `auto` goes by the array: 128 for bytes that pass
    128, `midrange` for other arrays shaped (rows, height, width), else `median`.
    """

    mixed_units = False

    def __init__(self, threshold: float | Literal["auto", "midrange", "median"] = "auto") -> None:
        self.threshold = threshold

    @property
    def stateless(self) -> bool:
        return not isinstance(self.threshold, str)

    def fit(self, X: Any, y: Any = None) -> Self:
        rows = as_rows(self, X, fitting=True)
        threshold: Any = self.threshold
        if threshold == "auto" and rows.dtype == np.uint8 and rows.max() > _HALF_A_BYTE:
            threshold = _HALF_A_BYTE
        elif threshold == "midrange" or (threshold == "auto" and image_stack_shape(X)):
            threshold = float(rows.min()) / 2 + float(rows.max()) / 2
        elif threshold in ("auto", "median"):
            threshold = np.array([_dividing_median(column) for column in rows.T])
        self.threshold_ = threshold
        return self

    def transform(self, X: Any) -> mlcore.Array:
        return above(as_rows(self, X), self.threshold_)

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.transformer_tags.preserves_dtype = []
        return tags


def _dividing_median(column: mlcore.Array) -> float:
    """The median or, where no value is above it, the next value down."""
    values = column.astype(np.float64)
    median = np.median(values)
    if median == values.max() > values.min():
        median = values[values < median].max()
    return float(median)
