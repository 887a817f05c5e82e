"""A DataFrame as a `Dataset`, with the decisions that a file would get."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from mlcore.dataset import Dataset, LabelType, Task
from mlcore.errors import InputError
from mlcore.tables.assembly import assemble, type_columns, with_gap_words
from mlcore.tables.columns import is_id_name
from mlcore.tables.options import ColumnOptions, is_decided
from mlcore.tables.rows import without_rows
from mlcore.tables.table import Table, as_text, frame_table, is_numeric


def frame_dataset(
    frame: Any,
    target: Any = None,
    task: Task | None = None,
    missing: Sequence[str] | None = None,
    decimal: str | None = None,
    day_first: bool | None = None,
    drop_rows: Sequence[int] | None = None,
    **overrides: Any,
) -> Dataset:
    """Decide a DataFrame's columns as for a file.

    `target` is a name, a position or the values, and `overrides` are fields of `ColumnOptions`.
    """
    table = replace(frame_table(frame, "The DataFrame"), decimal=decimal, day_first=day_first)
    values = target if np.ndim(target) > 0 else None
    if values is not None:
        table, target = _with_target(table, frame, target)
    elif target is not None and target in frame.columns:
        target = list(table.columns)[list(frame.columns).index(target)]
    if drop_rows:
        table = replace(without_rows(table, drop_rows), dropped_rows=drop_rows)
    table, options = with_gap_words(table, missing), ColumnOptions(target, task, **overrides)
    inputs, schema = type_columns(table, options, is_decided(drop_rows))
    data = assemble([table], inputs, schema, options)
    if values is None:
        values = frame.iloc[:, list(table.columns).index(schema.target)]
    data = _with_index(data, frame.index[np.asarray(table.numbers())[data.rows]])
    return replace(data, schema=replace(data.schema, label_type=_label_type(values)))


def _with_index(data: Dataset, index: pd.Index) -> Dataset:
    """A named index of dates or of recurring values is no input, but can order or group rows."""
    unused, ids = dict(data.unused), list(data.ids)
    for level, name in enumerate(index.names):
        if not isinstance(name, str) or name in (*data.schema.columns, *unused):
            continue
        values = index.get_level_values(level)
        if isinstance(values, pd.DatetimeIndex):
            unused[name] = pd.to_datetime(values, utc=True).tz_localize(None).to_numpy("M8[ms]")
        elif values.has_duplicates:
            cells = values.to_series()
            unused[name] = (
                cells.to_numpy() if is_numeric(cells) else as_text(cells).to_numpy(object)
            )
            if is_id_name(name):
                ids.append(name)
    return replace(data, unused=unused, ids=tuple(ids))


def _label_type(values: Any) -> LabelType:
    kinds: dict[str, LabelType] = {"integer": "int", "floating": "float", "boolean": "bool"}
    labels = pd.DataFrame(values).iloc[:, 0].dropna().drop_duplicates().tolist()
    return kinds.get(pd.api.types.infer_dtype(labels), "text")


def _with_target(table: Table, frame: pd.DataFrame, values: Any) -> tuple[Table, str]:
    if np.shape(values) not in ((len(frame),), (len(frame), 1)):
        raise InputError(
            f"target has shape {np.shape(values)}; give one value for each of {len(frame)} rows."
        )
    column = pd.DataFrame(values).iloc[:, 0]
    is_labelled = isinstance(values, pd.Series | pd.DataFrame)
    is_reordered = not column.index.equals(frame.index) and column.index.isin(frame.index).all()
    if is_labelled and is_reordered:
        raise InputError(
            "target has the DataFrame's index in another order. Give target.loc[data.index] to "
            "pair rows by index, or target.to_numpy() to pair them by position."
        )
    name = column.name if isinstance(column.name, str) else "target"
    if name in table.columns and not column.equals(frame.get(name)):
        name = f"{name} (given)"
    given = frame_table(column.to_frame(name), table.source)
    (name,), columns = given.columns, {**table.columns, **given.columns}
    return replace(table, columns=columns, nominal=table.nominal | given.nominal), name
