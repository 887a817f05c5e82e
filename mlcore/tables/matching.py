"""Read further rows, for testing or prediction, with the columns that training had."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import numpy as np

from mlcore.dataset import Array, Schema
from mlcore.errors import InputError, listing
from mlcore.tables.columns import read_categories, read_texts
from mlcore.tables.dates import read_dates
from mlcore.tables.files import read_table
from mlcore.tables.options import FileOptions
from mlcore.tables.source import Expected
from mlcore.tables.table import Table, find_column, is_numeric, without_unnamed_blanks
from mlcore.tables.units import read_amounts, unit_sign

# Images that never get this bright have a scale of their own, such as 0 to 16.
_DIMMEST_8_BIT = 128
_FEWEST_UNDECLARED_PIXELS = 256
_BLOCK_COLUMNS = 64


@dataclass(frozen=True)
class TableSchema(Schema):
    """The schema of a table, with what it takes to read more rows the same way."""

    layout: tuple[str, ...] = ()
    """All the source's columns in order, to match a file without a header by position."""
    has_header: bool = True
    decimal: str | None = None
    missing: tuple[str, ...] | None = None
    units: Mapping[str, str] | None = None
    """Of the columns that had one. None where they were not recorded."""
    day_first: Mapping[str, bool | None] | None = None
    """For each column of dates. None where they did not come from a table."""
    gap_spellings: Mapping[str, str] | None = None
    """How a column of categories wrote a missing value: NA, say, or "" for a gap."""

    def unit(self, name: str) -> str | None:
        return None if self.units is None else self.units.get(name, "")

    def identity(self) -> dict[str, Any]:
        names = ("layout", "has_header", "decimal", "missing")
        return super().identity() | {name: getattr(self, name) for name in names}


def read_like(
    path: Path, options: FileOptions, schema: TableSchema, keep: Sequence[str] = ()
) -> Table:
    def spelled(names: Sequence[str]) -> set[str]:
        wanted = {
            schema.target,
            *schema.categories,
            *(find_column(names, key) for key in keep),
            *keep,
        }
        by_position = _names_by_position(len(names), schema) or names
        pairs = zip(names, by_position, strict=True)
        return {name for name, other in pairs if name in wanted or other in wanted}

    if options.missing is None:
        options = replace(options, missing=schema.missing)
    values = frozenset(schema.classes).union(*schema.without_texts().categories.values())
    return read_table(path, options, Expected(spelled, schema.layout, values, schema.decimal))


def match_columns(table: Table, schema: TableSchema, needed: Sequence[str]) -> Table:
    """Give the columns the names that they had in training, or refuse if any is lacking."""
    table = replace(table, decimal=table.decimal or schema.decimal)
    shares_names = not set(needed).isdisjoint(table.columns)
    # A DataFrame of pixels without their label has the file's numbers, and not the pixels' names.
    inputs = set(schema.columns)
    numbered = [f"x{place}" for place, name in enumerate(schema.layout) if name in inputs]
    is_named = schema.has_header or (shares_names and list(table.columns) != numbered)
    if not (table.has_header and is_named):
        table = without_unnamed_blanks(table, len(schema.layout))
        names = _names_by_position(len(table.columns), schema)
        if names is None:
            raise InputError(
                f"{table.source} has {len(table.columns)} columns and no names to match them by. "
                f"Give the {len(schema.layout)} of training, in order: {listing(schema.layout)}."
            )
        table = table.renamed(dict(zip(table.columns, names, strict=True)))
    else:
        absent = {name.casefold(): name for name in needed if name not in table.columns}
        spare = [name for name in table.columns if name not in schema.layout]
        table = table.renamed({name: absent.get(name.casefold(), name) for name in spare})
    if lacking := [name for name in needed if name not in table.columns]:
        noun = "columns" if len(lacking) > 1 else "column"
        raise InputError(
            f"{table.source} lacks the {noun} {listing(lacking)}, "
            f"which training had. It has: {listing(table.columns)}."
        )
    return table


def read_inputs(table: Table, schema: TableSchema) -> tuple[list[Array], dict[str, list[str]]]:
    """The schema's columns with their training types, and its categories plus any new ones."""
    columns, categories = [], {}
    for name in schema.columns:
        if name in schema.categories:
            read = read_texts if name in schema.texts else read_categories
            values, categories[name] = read(table, name, schema.categories[name])
        elif name in schema.dates and (schema.day_first or not is_numeric(table.columns[name])):
            values = read_dates(table, name, (schema.day_first or {}).get(name)).days
        else:
            values = read_amounts(table, name, schema.unit(name))
        columns.append(values)
    return columns, categories


def doubtful_percentages(table: Table, schema: TableSchema) -> list[str]:
    """Notes on plain numbers that may be fractions, in columns that had percent signs."""
    return [
        f"Column {name} of {table.source} has no % sign, as it had in training, so 0.4 is read "
        "as 0.4%. If it means 40%, write that."
        for name, unit in (schema.units or {}).items()
        if unit == "%" and name in table.columns and not unit_sign(table, name)
        if not (np.abs(read_amounts(table, name, unit)) > 1).any()
    ]


def _names_by_position(width: int, schema: TableSchema) -> Sequence[str] | None:
    without_target = [name for name in schema.layout if name != schema.target]
    orders = (schema.layout, without_target, schema.columns)
    return next((names for names in orders if len(names) == width), None)


def stack(columns: Sequence[Array], schema: Schema) -> Array:
    """The columns as a matrix of floats, or of bytes if they look like 8-bit pixels."""
    if schema.image_shape or len(columns) >= _FEWEST_UNDECLARED_PIXELS:
        with np.errstate(invalid="ignore"):
            pixels = np.array(columns, np.uint8)
        if pixels.max() >= _DIMMEST_8_BIT and all(map(np.array_equal, pixels, columns)):
            return np.ascontiguousarray(pixels.T)
    X = np.empty((len(columns[0]), len(columns)))
    # A few columns at a time need no second copy of a wide table.
    for start in range(0, len(columns), _BLOCK_COLUMNS):
        block = slice(start, start + _BLOCK_COLUMNS)
        X[:, block] = np.transpose(columns[block])
    return X
