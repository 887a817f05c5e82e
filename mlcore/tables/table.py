"""Named columns of cells: what every format is read into, before any column has a role."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Self
from unicodedata import normalize

import numpy as np
import pandas as pd

from mlcore.dataset import Array
from mlcore.errors import InputError, suggest
from mlcore.labels import label_text
from mlcore.tables.numbers import GAP_IN_NUMBERS

# In text, words such as NA and None are ordinary values: Namibia, no garage.
GAP_IN_TEXT = ("", "?")


def _counted_from_zero(row: int) -> str:
    return f"row {row} (counting from 0)"


@dataclass(frozen=True, eq=False)
class Table:
    source: str
    """What messages call it."""
    columns: Mapping[str, pd.Series]
    """Each holds numbers with NaN for an empty cell, or trimmed text with "" for one."""
    has_header: bool = True
    decimal: str | None = None
    missing: Sequence[str] | None = None
    nominal: frozenset[str] = frozenset()
    """Columns that the source itself declares to be categories."""
    fractions: frozenset[str] = frozenset()
    """Columns that a workbook shows as percentages, and holds as fractions."""
    day_first: bool | None = None
    reading: Sequence[str] = ()
    """How the source was read, in a few words each."""
    name_row: Callable[[int], str] = field(default=_counted_from_zero)

    def __len__(self) -> int:
        return len(next(iter(self.columns.values())))

    def find(self, column: str | int, key: str) -> str:
        """The name of a column given by name or position; `key` names the option in errors."""
        if (name := find_column(list(self.columns), column)) is None:
            unnamed = "" if self.has_header else " No header was found; header=true forces one."
            raise InputError(
                f"{key}={column}: {self.source} has no such column. "
                f"{suggest(column, self.columns)}{unnamed}"
            )
        return name

    def gap_words(self, name: str, among_numbers: bool) -> tuple[str, ...]:
        usual = GAP_IN_NUMBERS if among_numbers else GAP_IN_TEXT
        if not self.missing:
            return usual if self.missing is None else ("",)
        own = (item for item in self.missing if item.startswith(f"{name}:") or ":" not in item)
        return (*usual, *(item.removeprefix(f"{name}:") for item in own))

    def text(self, name: str) -> pd.Series:
        """A column as text, whatever it holds."""
        column = self.columns[name]
        return as_text(column) if is_numeric(column) else column

    def renamed(self, names: Mapping[str, str]) -> Self:
        return replace(
            self,
            columns={names.get(old, old): column for old, column in self.columns.items()},
            nominal=frozenset(names.get(old, old) for old in self.nominal),
            fractions=frozenset(names.get(old, old) for old in self.fractions),
        )

    def cell_error(self, name: str, row: int, problem: str) -> InputError:
        cell = str(self.columns[name].iloc[row])
        return InputError(
            f"{self.source}, {self.name_row(row)}, column {name}: {cell[:60]!r} {problem}"
        )


def find_column(names: Sequence[str], column: str | int) -> str | None:
    text = str(column)
    if text in names:
        return text
    is_position = text.removeprefix("-").isdecimal() and -len(names) <= int(text) < len(names)
    return names[int(text)] if is_position else None


def is_numeric(column: pd.Series) -> bool:
    return column.dtype.kind in "iuf"


def as_text(column: pd.Series) -> pd.Series:
    if not isinstance(column.dtype, pd.StringDtype):
        column = column.astype(object).map(label_text, na_action="ignore").astype("str")
    text = column.fillna("").astype("str").str.strip()
    # An accent can be stored in two ways that look the same.
    return text if text.str.isascii().all() else text.str.normalize("NFC")


def unique_names(cells: Iterable[object]) -> list[str]:
    """Column names from a header: a blank becomes x and its position, a repeat gets .1, .2."""
    names: dict[str, None] = {}
    repeats: dict[str, int] = {}
    for position, cell in enumerate(cells):
        name = base = " ".join(normalize("NFC", str(cell)).split()) or f"x{position}"
        while name in names:
            repeats[base] = repeats.get(base, 0) + 1
            name = f"{base}.{repeats[base]}"
        names[name] = None
    return list(names)


def frame_table(frame: pd.DataFrame, source: str) -> Table:
    """Take the columns of a DataFrame, leaving the frame as it is."""
    if frame.empty:
        raise InputError(f"{source} holds no rows of data.")
    # Whole numbers as labels are the positions that pandas gives a file without a header.
    is_numbered = pd.api.types.is_integer_dtype(frame.columns)
    names = unique_names(f"x{label}" if is_numbered else label for label in frame.columns)
    columns, nominal = {}, set()
    for name, (_, column) in zip(names, frame.items(), strict=True):
        if isinstance(column.dtype, pd.CategoricalDtype):
            nominal.add(name)
        if not is_numeric(column):
            column = as_text(column)
        elif not isinstance(column.dtype, np.dtype):
            column = column.astype(np.float64 if column.hasnans else column.dtype.numpy_dtype)
        columns[name] = column.reset_index(drop=True)
    has_header = list(frame.columns) != list(range(len(names)))
    return Table(source, columns, has_header, nominal=frozenset(nominal))


def without_unnamed_blanks(table: Table, fewest: int = 1) -> Table:
    """Drop the empty, nameless columns that trailing separators add, but keep `fewest`."""
    names = list(table.columns)
    while len(names) > fewest and names[-1] == f"x{len(names) - 1}":
        if not _is_empty(table.columns[names[-1]]).all():
            break
        names.pop()
    return replace(table, columns={name: table.columns[name] for name in names})


def without_blank_rows(table: Table) -> Table:
    """Drop the rows of nothing but separators that spreadsheets write."""
    blank = np.ones(len(table), bool)
    for column in table.columns.values():
        blank &= _is_empty(column)
        if not blank.any():
            return table
    kept = np.flatnonzero(~blank)
    if not len(kept):
        raise InputError(f"{table.source} holds no rows of data.")
    return replace(
        table,
        columns={name: c.iloc[kept].reset_index(drop=True) for name, c in table.columns.items()},
        name_row=lambda row: table.name_row(int(kept[row])),
    )


def _is_empty(column: pd.Series) -> Array:
    return np.asarray(column.isna() if is_numeric(column) else column == "")
