"""Notice new rows that are unlike any in training, as when a column is in another unit."""

from collections.abc import Iterator

import numpy as np

from mlcore.dataset import Array, Schema

_MARGIN = 0.5
"""How far beyond the training range counts as far, as a share of that range."""
_MOST_NOTES = 5


def range_notes(X: Array, schema: Schema, ranges: Array) -> list[str]:
    notes = list(_notes(X, schema, ranges))
    if len(notes) > _MOST_NOTES:
        notes[_MOST_NOTES - 1 :] = [f"So do {len(notes) - _MOST_NOTES + 1:,} more columns."]
    return notes


def _notes(X: Array, schema: Schema, ranges: Array) -> Iterator[str]:
    if schema.image_shape:
        # A pixel that was always dark in training may well be bright now.
        yield from _note("The images have", X, np.nanmin(ranges), np.nanmax(ranges), False)
        return
    for position, name in enumerate(schema.columns):
        if (kind := schema.kind(name)) in ("number", "date"):
            low, high = ranges[:, position]
            yield from _note(f"Column {name} has", X[:, position], low, high, kind == "date")


def _note(subject: str, values: Array, low: float, high: float, is_date: bool) -> Iterator[str]:
    def spelled(value: float) -> str:
        return str(np.datetime64(int(value // 1), "D")) if is_date else f"{value:,.10g}"

    margin = _MARGIN * (high - low)
    is_far = (values < low - margin) | (values > high + margin)
    if rows := np.unique(np.nonzero(is_far)[0]).tolist():
        others = f" and {len(rows) - 1:,} more" if len(rows) > 1 else ""
        yield (
            f"{subject} {spelled(float(values[is_far][0]))}, far outside the training range of "
            f"{spelled(low)} to {spelled(high)}, in row {rows[0]}{others}. "
            "Predictions there may be unreliable."
        )
