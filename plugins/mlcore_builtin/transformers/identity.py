from typing import Any, Self

from sklearn.base import BaseEstimator, OneToOneFeatureMixin, TransformerMixin
from sklearn.utils import Tags

import mlcore
from mlcore_builtin.transformers._rows import as_rows


class Identity(OneToOneFeatureMixin, TransformerMixin, BaseEstimator):
    """Flatten images and change nothing else: no copy, the same dtype, gaps left in place."""

    stateless = True
    reads_categories = True
    # Choosing this step asks for the values as they are, so no scaling follows it.
    mixed_units = False

    def fit(self, X: Any, y: Any = None) -> Self:
        as_rows(self, X, fitting=True, ensure_all_finite=False)
        return self

    def transform(self, X: Any) -> mlcore.Array:
        return as_rows(self, X, ensure_all_finite=False)

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = True
        return tags
