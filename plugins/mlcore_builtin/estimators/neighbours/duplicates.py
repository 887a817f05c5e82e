"""Dropping copies of a row that can never be neighbours, which would all tie."""

import numpy as np

from mlcore import Array

_SAMPLE = 512
_COMMON_REPEATS = 2
_LEAST_QUERIES = 16


def rows_worth_searching(train: Array, k: int, queries: int) -> Array:
    """Ascending positions that include the first `k` copies of each distinct row."""
    everything = np.arange(len(train))
    if len(train) <= _SAMPLE or queries < _LEAST_QUERIES:
        return everything
    whole_rows = np.ascontiguousarray(train).view(f"V{train[0].nbytes}").ravel()
    size = min(_SAMPLE, len(train) // 16)
    sample = np.random.default_rng(0).choice(whole_rows, size, replace=False)
    if size - len(set(sample.tolist())) < _COMMON_REPEATS:
        return everything
    order = whole_rows.argsort(kind="stable")
    first_copy = whole_rows.searchsorted(whole_rows, sorter=order)[order]
    return np.sort(order[everything - first_copy < k])
