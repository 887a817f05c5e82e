"""Which rows can share one fit of the table encoder in leave-one-out."""

import numpy as np

from mlcore.dataset import Array, Schema
from mlcore.encoding.dates import calendar

_FEW_VALUES = 12
"""With more values than this in a calendar part, losing one changes nothing."""


def left_out_groups(
    X: Array, schema: Schema, most_categories: int, fill_matters: bool
) -> Array | None:
    """A number for each row; without any one row of a number, `X` is encoded the same.

    None for free text and many categories, whose summaries change with every row.
    """
    alone, medians = np.zeros(len(X), bool), [np.zeros(len(X))]
    for name, values in zip(schema.columns, X.T, strict=True):
        kind, is_gap = schema.kind(name), np.isnan(values)
        known = values[~is_gap]
        if kind == "text" or (kind == "category" and len(np.unique(known)) > most_categories):
            return None
        # Without the only gap there is no indicator, and without the only value no median.
        alone |= _is_alone(is_gap)
        if kind == "category":
            alone[~is_gap] |= _is_alone(known)
        elif len(known) > 1:
            if kind == "date":
                alone[~is_gap] |= _may_change_calendar(known)
            if fill_matters and is_gap.any():
                medians.append(_median_without_each(values))
    groups = np.unique(np.column_stack(medians), axis=0, return_inverse=True)[1].ravel()
    return np.where(alone, len(X) + np.arange(len(X)), groups)


def _is_alone(values: Array) -> Array:
    _, positions, counts = np.unique(values, return_inverse=True, return_counts=True)
    return np.asarray(counts[positions] == 1)


def _median_without_each(values: Array) -> Array:
    """Leaving out a gap changes nothing; leaving out a value moves the middle by half a place."""
    order = np.argsort(values)
    ordered, ranks = values[order].astype(np.float64), np.argsort(order)
    left = np.count_nonzero(~np.isnan(values)) - ~np.isnan(values)
    low, high = (ordered[place + (place >= ranks)] for place in ((left - 1) // 2, left // 2))
    return np.asarray(low / 2 + high / 2)


def _may_change_calendar(days: Array) -> Array:
    """The parts that are used follow the span, the closest two dates and each part's values."""
    distinct = np.unique(days)
    closest = int(np.diff(distinct, append=np.inf).argmin())
    ends = [distinct[0], distinct[-1], *distinct[closest : closest + 2]]
    changes: Array = np.isin(days, ends) & _is_alone(days)
    for part in calendar(days).values():
        if len(np.unique(part)) <= _FEW_VALUES:
            changes |= _is_alone(part)
    return changes
