"""Named columns of cells: what every format is read into, before any column has a role."""

import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Self
from unicodedata import normalize

import numpy as np
import pandas as pd
import pyarrow as pa
from pyarrow import compute

from mlcore.dataset import Array
from mlcore.errors import InputError, listing, suggest
from mlcore.labels import label_text
from mlcore.parameters.spelling import shell_argument
from mlcore.tables.numbers import GAP_IN_NUMBERS, SHEET_ERRORS

TEXT = "string[pyarrow_numpy]" if pd.__version__.startswith("2.") else "str"
"""pandas' type for text held by Arrow, with NaN for a gap."""
# In text, words such as NA and None are ordinary values: Namibia, no garage.
GAP_IN_TEXT = ("", "?", *SHEET_ERRORS)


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
    faults: Mapping[str, str] = field(default_factory=dict)
    """Why a column's numbers cannot be used, which matters only if they are."""
    last: str | None = None
    """The column that ends most rows, where rows differ in their columns."""
    places: Sequence[int] = ()
    """Each column's position in its sheet."""
    row_numbers: Callable[[], Sequence[int]] | None = None
    """As a spreadsheet would number them; found only for a message, since that can be slow."""
    counts_from_zero: bool = False
    dropped_rows: Sequence[int] | None = ()
    """What `drop_rows` left out; None if that option does not apply to this source."""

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
            faults={names.get(old, old): fault for old, fault in self.faults.items()},
        )

    def numbers(self) -> Sequence[int]:
        return self.row_numbers() if self.row_numbers else range(len(self))

    def take(self, rows: Array) -> Self:
        """Some of the rows, which keep their numbers."""
        if not len(rows):
            raise InputError(f"{self.source} holds no rows of data.")
        return replace(
            self,
            columns={name: c.iloc[rows].reset_index(drop=True) for name, c in self.columns.items()},
            row_numbers=lambda: np.asarray(self.numbers())[rows].tolist(),
        )

    def cell_error(self, name: str, row: int, problem: str) -> InputError:
        cell = str(self.columns[name].iloc[row])
        place = f"row {self.numbers()[row]}{' (counting from 0)' if self.counts_from_zero else ''}"
        return InputError(f"{self.source}, {place}, column {name}: {cell[:60]!r} {problem}")

    def rows_error(
        self, rows: Sequence[int], name: str, problem: str, more: str = ""
    ) -> InputError:
        """For rows that seem to be no cases; the first one's cell in column `name` shows why."""
        numbers = np.asarray(self.numbers())[list(rows)].tolist()
        fix = rows_advice(numbers, self.dropped_rows)
        return self.cell_error(name, rows[0], f"{problem} If {fix}{more}")


def rows_advice(numbers: Sequence[int], dropped: Sequence[int] | None) -> str:
    if len(numbers) == 1:
        subject, them = "the row is not a case", "it"
    else:
        subject, them = f"rows {listing(numbers)} are not cases", "them"
    if dropped is None:
        return f"{subject}, delete {them}."
    option = shell_argument("drop_rows", sorted([*dropped, *numbers]))
    return f"{subject}, leave {them} out with {option}."


def find_column(names: Sequence[str], column: str | int) -> str | None:
    text = str(column)
    if text in names:
        return text
    is_position = text.removeprefix("-").isdecimal() and -len(names) <= int(text) < len(names)
    return names[int(text)] if is_position else None


def is_numeric(column: pd.Series) -> bool:
    return column.dtype.kind in "iuf"


def has_digits(cells: pd.Series) -> bool:
    """A quick way past the tests for numbers and dates, which most text cannot pass."""
    distinct = compute.unique(pa.array(cells))
    return bool(compute.any(compute.match_substring_regex(distinct, "[0-9]")).as_py())


def matches(cells: pd.Series | pd.Index, pattern: re.Pattern[str]) -> Array:
    """`str.fullmatch`, less the milliseconds that pandas spends on a long pattern at each call."""
    found = compute.match_substring_regex(pa.array(cells), f"^(?:{pattern.pattern})$")
    return np.asarray(found.fill_null(False))


def as_text(column: pd.Series) -> pd.Series:
    if not isinstance(column.dtype, pd.StringDtype):
        column = column.astype(object).map(label_text, na_action="ignore").astype(TEXT)
    text = column.astype(TEXT).fillna("").str.strip()
    # An accent can be stored in two ways that look the same.
    return (
        text
        if compute.all(compute.string_is_ascii(pa.array(text))).as_py()
        else text.str.normalize("NFC")
    )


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
    return Table(source, columns, has_header, nominal=frozenset(nominal), counts_from_zero=True)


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
    return table.take(np.flatnonzero(~blank))


def _is_empty(column: pd.Series) -> Array:
    return np.asarray(column.isna() if is_numeric(column) else column == "")
