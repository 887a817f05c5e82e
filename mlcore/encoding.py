"""Turn a table's category codes and gaps into plain numbers, learning from training rows only."""

from typing import Self

import numpy as np
from sklearn.base import BaseEstimator, TransformerMixin

from mlcore.dataset import Array, Schema
from mlcore.errors import InputError

MOST_ONE_HOT_COLUMNS = 10_000
MOST_ONE_HOT_CELLS = 250_000_000


class TableEncoder(TransformerMixin, BaseEstimator):
    """Fill gaps and one-hot encode categories, keeping the order of the columns.

    A gap gets the training median, or the most frequent training category. A category that no
    training row has is all zeros.
    """

    def __init__(self, schema: Schema) -> None:
        self.schema = schema

    def fit(self, X: Array, y: Array | None = None) -> Self:
        self.n_features_in_ = X.shape[1]
        self.fill_ = np.zeros(X.shape[1])
        self.seen_: dict[str, Array] = {}
        for position, name in enumerate(self.schema.columns):
            values = X[:, position]
            values = values[~np.isnan(values)]
            if name in self.schema.categories:
                counts = np.bincount(values.astype(np.intp), minlength=1)
                # One column even if every training row has a gap, so that the output has some.
                self.seen_[name] = np.flatnonzero(counts) if len(values) else np.array([-1])
                self.fill_[position] = counts.argmax()
            elif len(values):
                self.fill_[position] = np.median(values)
        self._refuse_too_wide(len(X))
        return self

    def transform(self, X: Array) -> Array:
        filled = np.where(np.isnan(X), self.fill_, X)
        if not self.seen_:
            return filled
        widths = [len(self.seen_[c]) if c in self.seen_ else 1 for c in self.schema.columns]
        encoded = np.empty((len(X), sum(widths)))
        blocks = np.split(encoded, np.cumsum(widths)[:-1], axis=1)
        for name, values, block in zip(self.schema.columns, filled.T, blocks, strict=True):
            column = values[:, None]
            block[:] = column == self.seen_[name] if name in self.seen_ else column
        return encoded

    def get_feature_names_out(self, input_features: object = None) -> Array:
        names = []
        for name in self.schema.columns:
            if name in self.seen_:
                known = self.schema.categories[name]
                names += [f"{name}={known[code] if code >= 0 else ''}" for code in self.seen_[name]]
            else:
                names.append(name)
        return np.array(names, dtype=object)

    def _refuse_too_wide(self, rows: int) -> None:
        width = sum(map(len, self.seen_.values()))
        if width > MOST_ONE_HOT_COLUMNS or rows * width > MOST_ONE_HOT_CELLS:
            widest = max(self.seen_, key=lambda name: len(self.seen_[name]))
            raise InputError(
                f"One-hot encoding would make {width:,} columns of {rows:,} rows; the limit is "
                f"{MOST_ONE_HOT_COLUMNS:,} columns and {MOST_ONE_HOT_CELLS:,} cells. Column "
                f"{widest} has {len(self.seen_[widest]):,} categories: leave it out with "
                f"drop={widest}."
            )
