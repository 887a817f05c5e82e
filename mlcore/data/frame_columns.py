"""The names and types of a user's DataFrame, so that their own pipeline gets it back as it was."""

import warnings
from contextlib import suppress
from typing import Any

import numpy as np
import pandas as pd

from mlcore.encoding.frames import FrameColumn
from mlcore.errors import InputError
from mlcore.tables.table import as_text, frame_table, is_numeric
from mlcore.tables.units import first_word, read_amounts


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
    by_text: dict[str | float, Any] = dict(zip(as_text(levels), levels.tolist(), strict=True))
    if column.dtype.kind == "O" and not is_category:
        by_text |= _by_amount(column.dropna().drop_duplicates())
    is_ordered = is_category and bool(column.cat.ordered)
    label = label.item() if isinstance(label, np.generic) else label
    largest = float(column.max()) if is_numeric(column) and column.count() else 0
    return FrameColumn(label, str(column.dtype), by_text, is_ordered, date_format, largest)


def _by_amount(cells: pd.Series) -> dict[str | float, Any]:
    """Cells such as 1197 CC, by the numbers that they are read as."""
    with suppress(InputError):
        table = frame_table(cells.to_frame("cells"), "The DataFrame")
        amounts = read_amounts(table, "cells", first_word(table, "cells") or None).tolist()
        pairs = zip(amounts, cells, strict=True)
        return {amount: cell for amount, cell in pairs if not np.isnan(amount)}
    return {}


def _date_format(texts: pd.Series) -> str | None:
    """The spelling of dates that are held as text, if one fits them all."""
    for day_first in (False, True) if len(texts) else ():
        with warnings.catch_warnings(action="ignore"):
            guess = pd.tseries.api.guess_datetime_format(texts.iloc[0], day_first)
        if guess and pd.to_datetime(texts, format=guess, errors="coerce", utc=True).notna().all():
            return str(guess)
    return None
