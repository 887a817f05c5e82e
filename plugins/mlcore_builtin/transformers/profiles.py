"""Features that sum up each row and each column of an image's inked pixels."""

import math
from typing import Any, ClassVar, Self

import numpy as np
from sklearn.base import BaseEstimator, TransformerMixin
from sklearn.utils import Tags, gen_batches
from sklearn.utils.validation import check_is_fitted

import mlcore
from mlcore_builtin.transformers._rows import above, as_rows, image_stack_shape

_PIXELS_IN_CACHE = 400_000


class Profile(TransformerMixin, BaseEstimator):
    """Measure each line of an image, giving the smallest unsigned dtype that holds its length.

    A pixel is inked when above `threshold`. Without `image_shape`, `X` is shaped
    (rows, height, width) or holds flattened square images.
    """

    stateless = True
    row_measures: ClassVar[tuple[str, ...]]
    column_measures: ClassVar[tuple[str, ...]]

    def __init__(self, threshold: float = 0, image_shape: tuple[int, int] | None = None) -> None:
        self.threshold = threshold
        self.image_shape = image_shape

    def fit(self, X: Any, y: Any = None) -> Self:
        pixels = as_rows(self, X, fitting=True).shape[1]
        height, width = self.image_shape or image_stack_shape(X) or (math.isqrt(pixels),) * 2
        if height * width != pixels:
            raise mlcore.InputError(
                f"{pixels:,} columns do not make an image of {height} x {width} pixels. "
                "Give X as (rows, height, width), or set image_shape."
            )
        self.image_shape_ = (height, width)
        return self

    def transform(self, X: Any) -> mlcore.Array:
        rows = as_rows(self, X)
        dtype = np.min_scalar_type(max(self.image_shape_))
        measures = np.empty((len(rows), len(self.get_feature_names_out())), dtype)
        for batch in gen_batches(len(rows), max(1, _PIXELS_IN_CACHE // rows.shape[1])):
            # With images on the last axis, NumPy's inner loops are long rather than one line each.
            ink = above(rows[batch], self.threshold).T.astype(dtype, order="C")
            ink = ink.reshape(*self.image_shape_, -1)
            measures[batch] = np.vstack([*self._measure(ink.swapaxes(0, 1)), *self._measure(ink)]).T
        return measures

    def _measure(self, ink: mlcore.Array) -> list[mlcore.Array]:
        """From ink shaped (position in line, line, image), arrays shaped (line, image)."""
        raise NotImplementedError

    def get_feature_names_out(self, input_features: Any = None) -> mlcore.Array:
        check_is_fitted(self)
        height, width = self.image_shape_
        names = [f"{name}{i}" for name in self.row_measures for i in range(height)]
        names += [f"{name}{i}" for name in self.column_measures for i in range(width)]
        return np.array(names, dtype=object)

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.transformer_tags.preserves_dtype = []
        return tags


class InkCounts(Profile):
    """The number of inked pixels in each row, then in each column."""

    row_measures = ("row",)
    column_measures = ("column",)

    def _measure(self, ink: mlcore.Array) -> list[mlcore.Array]:
        return [ink.sum(axis=0, dtype=ink.dtype)]


class EdgeDistances(Profile):
    """Blank pixels before the first inked one, from each side; 0 for a line without ink."""

    row_measures = ("left", "right")
    column_measures = ("top", "bottom")

    def _measure(self, ink: mlcore.Array) -> list[mlcore.Array]:
        length = len(ink)
        nearness = np.arange(length, 0, -1).astype(ink.dtype)[:, None, None]
        nearest = [(side * nearness).max(axis=0) for side in (ink, ink[::-1])]
        return [(length - found) * (found > 0) for found in nearest]
