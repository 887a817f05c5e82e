"""Rows to predict, from a file, a DataFrame or an array, as a saved model's input."""

import os
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from mlcore.dataset import Array, Schema, default_columns
from mlcore.errors import InputError, listing
from mlcore.tables.columns import holds_numbers
from mlcore.tables.gap_spellings import with_gap_spellings
from mlcore.tables.images import image_files, image_rows
from mlcore.tables.matching import (
    TableSchema,
    doubtful_percentages,
    match_columns,
    read_inputs,
    read_like,
    stack,
)
from mlcore.tables.options import FileOptions
from mlcore.tables.table import Table, frame_table
from mlcore.tables.target import default_target


@dataclass(frozen=True)
class NewRows:
    X: Array
    notes: list[str]
    """What had to be assumed."""
    kept: dict[str, Array] = field(default_factory=dict)
    """Columns to show beside the predictions."""
    categories: dict[str, tuple[str, ...]] = field(default_factory=dict)
    """The schema's categories and texts, followed by the new ones that `X` refers to."""


def read_new_rows(
    data: Any,
    schema: Schema,
    options: FileOptions,
    takes_gaps: bool = True,
    keep: Sequence[str] = (),
    ranges: Array | None = None,
) -> NewRows:
    """One row of inputs for each row or image of `data`, and its columns named in `keep`.

    `ranges` holds each input's least and greatest training value, which images are matched to.
    """
    if files := image_files(data):
        names = np.array([str(file) for file in files], dtype=object)
        return NewRows(*image_rows(files, schema, ranges), {"file": names})
    known = schema if isinstance(schema, TableSchema) else _as_table_schema(schema)
    is_file = isinstance(data, str | os.PathLike)
    if is_file:
        given = read_like(Path(data).expanduser(), options, known, keep)
    else:
        frame = _as_frame(data, schema)
        given = replace(
            frame_table(frame, "The data"),
            missing=options.missing or known.missing,
            decimal=options.decimal,
            day_first=options.day_first,
        )
    if known is not schema and is_file:
        known = _with_label_column(known, given)
    table = match_columns(given, known, schema.columns)
    respelled, changes = with_gap_spellings(table, known.gap_spellings or {})
    columns, categories = read_inputs(respelled, known)
    kept = {}
    for name in (table.find(column, "keep") for column in keep):
        cells = table.text(name) if is_file else frame.iloc[:, list(table.columns).index(name)]
        kept[name] = cells.to_numpy()

    notes = doubtful_percentages(table, known)
    if changes:
        notes.append(f"Missing values were read as in training: {listing(changes, 12)}.")
    if is_file and not (given.has_header and set(schema.columns) <= set(given.columns)):
        notes.append(f"The columns of {table.source} were read as: {listing(table.columns, 12)}.")
    gaps = []
    for name, values in zip(schema.columns, columns, strict=True):
        if (is_gap := np.isnan(values)).any():
            if not takes_gaps:
                raise table.cell_error(name, int(is_gap.argmax()), "is a gap, but must be a pixel.")
            gaps.append(f"{is_gap.sum():,} in {name}")
        new = categories.get(name, [])[len(schema.categories.get(name, ())) :]
        if new and name not in schema.texts:
            notes.append(f"Column {name} has categories that training lacked: {listing(new, 5)}.")
    if gaps:
        notes.append(f"Gaps, filled from training rows: {listing(gaps, 12)}.")
    every = {name: tuple(values) for name, values in categories.items()}
    return NewRows(stack(columns, schema), notes, kept, every)


def _as_table_schema(schema: Schema) -> TableSchema:
    has_names = schema.columns != default_columns(len(schema.columns))
    return TableSchema(**vars(schema), layout=schema.columns, has_header=has_names)


def _with_label_column(schema: TableSchema, table: Table) -> TableSchema:
    """The model was not trained on a file, so only a file's content can tell where labels are."""
    names = list(table.columns)
    if len(names) != len(schema.columns) + 1:
        return schema
    if schema.image_shape:
        ends = [default_target(table, is_image=True)]
    else:
        ends = [
            name
            for name in (names[0], names[-1])
            if not holds_numbers(table, name) or table.text(name).isin(schema.classes).all()
        ]
    if len(ends) != 1:
        return schema
    layout = list(schema.columns)
    layout.insert(names.index(ends[0]), schema.target)
    return replace(schema, layout=tuple(layout))


def _as_frame(data: Any, schema: Schema) -> pd.DataFrame:
    if isinstance(data, pd.DataFrame):
        return data
    is_row = isinstance(data, pd.Series) and not pd.api.types.is_integer_dtype(data.index)
    if is_row or (isinstance(data, Mapping) and all(np.ndim(v) == 0 for v in data.values())):
        return pd.DataFrame([dict(data)])
    if isinstance(data, Mapping) or (isinstance(data, list) and data and isinstance(data[0], dict)):
        return pd.DataFrame(data)
    array = data if isinstance(data, np.ndarray) else np.array(data, dtype=object)
    width = len(schema.columns)
    is_images = schema.image_shape in (array.shape, array.shape[1:])
    if is_images or (array.ndim == 1 and width in (1, len(array))):
        array = array.reshape(-1, width)
    if array.ndim != 2:
        raise InputError(f"The data has shape {array.shape}; give it as (rows, {width}).")
    return pd.DataFrame(array).infer_objects()
