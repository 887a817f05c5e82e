from collections.abc import Sequence
from typing import Any, Self

import numpy as np
from sklearn.base import BaseEstimator, TransformerMixin
from sklearn.utils.validation import check_is_fitted

import mlcore
from mlcore_builtin.centring import centre, normalise
from mlcore_builtin.transformers._rows import as_rows


class BestColumns(TransformerMixin, BaseEstimator):
    """Keep the `n_columns` with the highest F statistic against the target, in their own order.

    Ties go to the first, and with too few columns all are kept. `columns` are their names.
    """

    def __init__(
        self, n_columns: int = 10, task: mlcore.Task = "classification", columns: Sequence[str] = ()
    ) -> None:
        self.n_columns = n_columns
        self.task = task
        self.columns = columns

    def fit(self, X: Any, y: Any) -> Self:
        rows, _ = centre(as_rows(self, X, fitting=True))
        varies = normalise(rows) > 0
        strength = np.where(varies, _explained(rows, np.asarray(y), self.task), -1)
        self.best_ = np.argsort(-strength, kind="stable")[: self.n_columns]
        return self

    def get_support(self, indices: bool = False) -> mlcore.Array:
        check_is_fitted(self)
        kept = np.isin(np.arange(self.n_features_in_), self.best_)
        return np.flatnonzero(kept) if indices else kept

    def transform(self, X: Any) -> mlcore.Array:
        return as_rows(self, X).compress(self.get_support(), axis=1)

    def get_feature_names_out(self, input_features: Any = None) -> mlcore.Array:
        names = self._names() if input_features is None else input_features
        return np.array(names, dtype=object)[self.get_support()]

    def describe(self) -> dict[str, Any]:
        names = self._names()
        kept = [names[position] for position in self.best_]
        line = f"Kept {len(kept):,} of {len(names):,} columns, best first: "
        return {"kept": kept, "text": [line + mlcore.listing(kept, 20)]}

    def _names(self) -> Sequence[str]:
        return self.columns or [f"x{i}" for i in range(self.n_features_in_)]


def _explained(X: mlcore.Array, y: mlcore.Array, task: mlcore.Task) -> mlcore.Array:
    """A number that rises with F, for centred columns of unit length.

    scikit-learn's `f_classif` warns of constant columns, and loses those with a large offset.
    """
    if task == "regression":
        return np.asarray(np.abs((y - y.mean()) @ X))
    members = y == np.unique(y)[:, None]
    return np.asarray(((members @ X) ** 2 / members.sum(axis=1, keepdims=True)).sum(axis=0))
