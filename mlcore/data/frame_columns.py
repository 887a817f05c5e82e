"""The names and types of a user's DataFrame, so that their own pipeline gets it back as it was."""

import warnings
from typing import Any

import numpy as np
import pandas as pd

from mlcore.encoding.frames import FrameColumn
from mlcore.tables.table import as_text, frame_table


def frame_columns(data: Any) -> dict[str, FrameColumn] | None:
    frame = data[0] if isinstance(data, tuple | list) else data
    frame = frame.get("data") if isinstance(frame, dict) else frame
    if not isinstance(frame, pd.DataFrame):
        return None
    names = frame_table(frame.head(1), "The DataFrame").columns
    return {name: _describe(*item) for name, item in zip(names, frame.items(), strict=True)}


def _describe(label: Any, column: pd.Series) -> FrameColumn:
    is_category = isinstance(column.dtype, pd.CategoricalDtype)
    levels, date_format = pd.Series([], dtype=object), None
    if is_category:
        levels = column.cat.categories.to_series()
    elif pd.api.types.infer_dtype(column) == "string":
        date_format = _date_format(column.dropna())
    elif column.dtype.kind in "bO":
        levels = column.dropna().drop_duplicates()
    by_text = dict(zip(as_text(levels), levels.tolist(), strict=True))
    is_ordered = is_category and bool(column.cat.ordered)
    label = label.item() if isinstance(label, np.generic) else label
    return FrameColumn(label, str(column.dtype), by_text, is_ordered, date_format)


def _date_format(texts: pd.Series) -> str | None:
    """The spelling of dates that are held as text, if one fits them all."""
    for day_first in (False, True) if len(texts) else ():
        with warnings.catch_warnings(action="ignore"):
            guess = pd.tseries.api.guess_datetime_format(texts.iloc[0], day_first)
        if guess and pd.to_datetime(texts, format=guess, errors="coerce", utc=True).notna().all():
            return str(guess)
    return None
