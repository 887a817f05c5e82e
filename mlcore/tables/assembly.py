"""Put a table's inputs and target together as a `Dataset`."""

from collections.abc import Sequence
from contextlib import nullcontext, suppress
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd

from mlcore.arrays import make_dataset
from mlcore.dataset import (
    Array,
    Dataset,
    as_datetimes,
    default_columns,
)
from mlcore.errors import InputError, listing
from mlcore.tables.columns import is_id_name
from mlcore.tables.dates import holds_dates, read_dates
from mlcore.tables.decisions import describe, near_duplicate_spellings
from mlcore.tables.files import read_table
from mlcore.tables.gap_spellings import gap_spellings
from mlcore.tables.inputs import COUNTER, Inputs, choose_inputs
from mlcore.tables.limits import check_cells
from mlcore.tables.matching import (
    TableSchema,
    doubtful_percentages,
    match_columns,
    read_inputs,
    read_like,
    stack,
)
from mlcore.tables.options import ColumnOptions, FileOptions, is_decided
from mlcore.tables.rows import refuse_non_cases
from mlcore.tables.source import Expected
from mlcore.tables.table import (
    Table,
    find_column,
    is_numeric,
    without_blank_rows,
    without_unnamed_blanks,
)
from mlcore.tables.target import (
    default_target,
    find_task,
    join_targets,
    label_type,
    read_target,
    target_unit,
)


def file_dataset(
    path: Path,
    test_path: Path | None = None,
    file: FileOptions | None = None,
    columns: ColumnOptions | None = None,
) -> Dataset:
    """Read a table. The columns' types come from `path` alone, and `test_path` must fit them."""
    file, options = file or FileOptions(), columns or ColumnOptions()

    def spelled(names: Sequence[str]) -> set[str]:
        targets = [0, -1] if options.image_shape else [-1]
        if names[-1] == f"x{len(names) - 1}":
            # The last column may turn out to be only a trailing separator's.
            targets.append(-2)
        wanted = [
            *(targets if options.target is None else [options.target]),
            *(options.categorical or ()),
            *(options.text or ()),
        ]
        return {name for column in wanted if (name := find_column(names, column))}

    table = without_unnamed_blanks(without_blank_rows(read_table(path, file, Expected(spelled))))
    table = with_gap_words(table, file.missing)
    doubts_rows = is_decided(file.drop_rows)
    inputs, schema = type_columns(table, options, doubts_rows)
    parts = [table]
    if test_path:
        # Row numbers belong to `path`, and so do names, unless they replace a header.
        like = replace(
            file, missing=None, drop_rows=None, names=file.names if file.header else None
        )
        test = replace(without_blank_rows(read_like(test_path, like, schema)), dropped_rows=None)
        parts.append(match_columns(test, schema, [*schema.columns, schema.target]))
        if doubts_rows:
            refuse_non_cases(parts[-1], schema.target)
    return assemble(parts, inputs, schema, options, file.names is None)


def with_gap_words(table: Table, words: Sequence[str] | None) -> Table:
    return table if words is None else replace(table, missing=[_by_name(table, w) for w in words])


def _by_name(table: Table, gap_word: str) -> str:
    """Check the column in `column:word`, and turn a position into a name."""
    column, colon, word = gap_word.rpartition(":")
    return f"{table.find(column, 'missing')}:{word}" if colon else word


def type_columns(
    table: Table, options: ColumnOptions, doubts_rows: bool
) -> tuple[Inputs, TableSchema]:
    """Choose the target and the inputs; with `doubts_rows`, ask about rows that seem no cases."""
    check_cells(table.source, len(table), len(table.columns))
    if options.target is None:
        dropped = {table.find(column, "drop") for column in options.drop or ()}
        others = {name: c for name, c in table.columns.items() if name not in dropped}
        candidates = replace(table, columns=others or table.columns)
        target = default_target(candidates, bool(options.image_shape))
    else:
        target = table.find(options.target, "target")
    if doubts_rows:
        refuse_non_cases(table, target)
    inputs = choose_inputs(table, target, options)
    is_categorical = target in {table.find(n, "categorical") for n in options.categorical or ()}
    task = options.task or ("classification" if is_categorical else find_task(table, target))
    units = dict(inputs.units)
    if task == "regression" and (unit := target_unit(table, target)):
        units[target] = unit
    return inputs, TableSchema(
        task=task,
        columns=tuple(inputs.values),
        target=target,
        categories={name: tuple(known) for name, known in inputs.categories.items()},
        dates=tuple(inputs.dates),
        texts=tuple(inputs.texts),
        day_first=inputs.dates,
        units=units,
        gap_spellings=gap_spellings(inputs),
        image_shape=_image_shape(options.image_shape, inputs),
        layout=tuple(table.columns),
        has_header=table.has_header,
        decimal="," if table.decimal == "," else None,
        missing=None if table.missing is None else tuple(table.missing),
    )


def _image_shape(shape: Sequence[int] | None, inputs: Inputs) -> tuple[int, int] | None:
    if shape is None:
        return None
    if len(shape) != 2:
        raise InputError(f"image_shape={list(shape)} must be a height and a width: [28,28].")
    if names := listing([*inputs.categories, *inputs.dates]):
        raise InputError(f"With image_shape, inputs must be pixels. Give drop= for: {names}.")
    return shape[0], shape[1]


def assemble(
    parts: Sequence[Table],
    inputs: Inputs,
    schema: TableSchema,
    options: ColumnOptions,
    may_rename: bool = True,
) -> Dataset:
    X, categories = stack(list(inputs.values.values()), schema), inputs.categories
    image_scale = 256 if schema.image_shape and X.dtype == np.uint8 else None
    notes = list(inputs.notes)
    for test in parts[1:]:
        notes += doubtful_percentages(test, schema)
        columns, categories = read_inputs(test, schema)
        X = np.concatenate([X, stack(columns, schema)])
    unit = schema.unit(schema.target) or ""
    targets = [read_target(part, schema.target, schema.task, unit) for part in parts]
    for part, values in zip(parts, targets, strict=True):
        if values.isna().all():
            raise InputError(f"{part.source} has no values in the target {schema.target}.")
    y = join_targets([values.dropna() for values in targets], schema.task)
    rows = np.flatnonzero(pd.concat(targets).notna())
    unlabelled = len(X) - len(rows)
    if unlabelled:
        X = X[rows]
    if options.deduplicate:
        is_first = ~pd.DataFrame(X).assign(y=y).duplicated().to_numpy()
        X, y, rows = X[is_first], y[is_first], rows[is_first]
    if (y == y[0]).all():
        raise InputError(
            f"The target {schema.target} is {y[0]} in every row of {parts[0].source}, so there is "
            "nothing to learn. Choose another column with target=."
        )
    unused = [name for name in inputs.left_out if all(name in part.columns for part in parts)]
    data = make_dataset(
        X,
        y,
        task=schema.task,
        columns=schema.columns,
        target=schema.target,
        categories=categories,
        dates=schema.dates,
        texts=schema.texts,
        image_shape=schema.image_shape,
        image_scale=image_scale,
        mixed_units=schema.image_shape is None,
        is_test=rows >= len(parts[0]),
        rows=rows,
        unused={name: _unused(parts, name, options)[rows] for name in unused},
        ids=[name for name in unused if is_id_name(name) or inputs.left_out[name] == COUNTER],
    )
    schema = replace(schema, **vars(data.schema))
    schema = replace(schema, label_type=label_type(schema.classes))
    data = replace(data, schema=schema)
    is_pixels = schema.image_shape or (X.dtype == np.uint8 and not categories and not unused)
    if is_pixels and may_rename and not schema.has_header:
        data = _with_pixel_names(data, schema)
    notes += near_duplicate_spellings(data.schema)
    return replace(data, decisions=describe(parts, data, inputs, unlabelled), notes=tuple(notes))


def _with_pixel_names(data: Dataset, schema: TableSchema) -> Dataset:
    """Pixel 406 is x406, as in any other dataset, whatever the file has before the pixels."""
    names = dict(zip(schema.columns, default_columns(len(schema.columns)), strict=True))
    if all(old == new for old, new in names.items()):
        return data
    names |= {old: f"column{old.removeprefix('x')}" for old in schema.layout if old not in names}
    names[schema.target] = "label"
    gaps = (word.rpartition(":") for word in schema.missing or ())
    schema = replace(
        schema,
        columns=default_columns(len(schema.columns)),
        target="label",
        layout=tuple(names[old] for old in schema.layout),
        missing=schema.missing and tuple(names.get(c, c) + colon + word for c, colon, word in gaps),
    )
    unused = {names[old]: values for old, values in data.unused.items()}
    return replace(data, schema=schema, unused=unused, ids=tuple(names[old] for old in data.ids))


def _unused(parts: Sequence[Table], name: str, options: ColumnOptions) -> Array:
    """A column that is no input, as dates, numbers or text: it can still order or group rows."""
    first = parts[0]
    is_named = name in {first.find(column, "dates") for column in options.dates or ()}
    if is_named or (is_decided(options.dates) and holds_dates(first, name)):
        # Dropping a column is a way past its faults, so it then stays text.
        with nullcontext() if is_named else suppress(InputError):
            order = read_dates(first, name).day_first
            return as_datetimes(np.concatenate([read_dates(p, name, order).days for p in parts]))
    columns = [part.columns[name] for part in parts]
    if all(map(is_numeric, columns)):
        return np.concatenate(columns)
    return np.concatenate([part.text(name).to_numpy(object) for part in parts])
