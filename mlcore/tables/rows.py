"""Rows that are not cases, such as a repeated header or a row of totals, and leaving them out."""

import re
from collections.abc import Sequence

import numpy as np
import pandas as pd

from mlcore.errors import InputError
from mlcore.tables.numbers import ANY_NUMBER
from mlcore.tables.table import Table, is_numeric, matches

_SUMMARY = re.compile(
    r"(?i)(grand |sub|overall )?"
    r"(totals?|sum|average|avg|mean|median|st(d|andard)?\.? ?dev(iation)?)"
    r"( values?| ?[(±].*)?[.:]?"
)
_SUBTOTAL = re.compile(r"(?i)(.* )?(sub)?totals?([ :].*)?")
_OTHERWISE = " To use every row as it is, give 'drop_rows=[]'."
_LAST_ROWS = 8
_FEWEST_TO_SUM = 5


def without_rows(table: Table, numbers: Sequence[int]) -> Table:
    """Leave out rows by the numbers that messages give them."""
    known = table.numbers()
    refuse_unknown_rows(table.source, numbers, range(known[0], known[-1] + 1))
    return table.take(np.flatnonzero(~np.isin(known, numbers)))


def refuse_unknown_rows(source: str, numbers: Sequence[int], known: range) -> None:
    for number in numbers:
        if number not in known:
            raise InputError(
                f"drop_rows: {source} has no row {number}. Its rows are numbered from "
                f"{known.start} to {known.stop - 1}."
            )


def refuse_non_cases(table: Table, target: str) -> None:
    """Such rows would be learned in silence, as a class of their own or as one huge case."""
    if repeats := _repeated_headers(table):
        raise table.rows_error(repeats, target, "repeats the header.", _OTHERWISE)
    gap_words = table.gap_words(target, among_numbers=True)
    if subtotals := _subtotals(table, target):
        first = next(iter(table.columns))
        raise table.rows_error(subtotals, first, "sums the rows above it.", _OTHERWISE)
    last = range(max(0, len(table) - _LAST_ROWS), len(table))
    # A row without a target is left out anyway.
    labelled = [row for row in last if str(table.columns[target].iloc[row]) not in gap_words]
    # A summary ends the table, and each of its rows starts with a word of its own.
    summary = None
    for row in reversed(labelled):
        name, cell = _first_cell(table, row)
        is_word = name not in ("", target) and not ANY_NUMBER.fullmatch(cell)
        if not is_word or (table.columns[name] == cell).sum() > 1:
            break
        if _SUMMARY.fullmatch(cell):
            summary = name, labelled[labelled.index(row) :]
    if summary:
        name, rows = summary
        raise table.rows_error(rows, name, "marks a summary of the other rows.", _OTHERWISE)
    if len(table) - 1 in labelled and (name := _summed_column(table)):
        raise table.rows_error(
            [len(table) - 1], name, "is the sum of the rows above it.", _OTHERWISE
        )


def _repeated_headers(table: Table) -> Sequence[int]:
    """Rows in which every named column holds its own name, as where two files were joined."""
    is_repeat = np.full(len(table), table.has_header and len(table.columns) > 1)
    for position, (name, column) in enumerate(table.columns.items()):
        if name != f"x{position}":
            if is_numeric(column):
                return []
            # The second file may start with a byte order mark.
            is_repeat &= column.isin([name, f"\ufeff{name}"]).to_numpy()
    is_named = any(name != f"x{position}" for position, name in enumerate(table.columns))
    return np.flatnonzero(is_repeat & is_named).tolist()


def _subtotals(table: Table, target: str) -> Sequence[int]:
    """Rows such as `North Total` that end their groups. The sum tells them from a brand's name."""
    first = next(iter(table.columns.values()))
    if is_numeric(first):
        return []
    rows = np.flatnonzero(matches(first, _SUBTOTAL))
    if len(rows) < 2 or rows[0] < 2 or not _summed_column(table.take(np.arange(rows[0] + 1)), 2):
        return []
    gap_words = table.gap_words(target, among_numbers=True)
    return [int(row) for row in rows if str(table.columns[target].iloc[row]) not in gap_words]


def _first_cell(table: Table, row: int) -> tuple[str, str]:
    cells = ((name, column.iloc[row]) for name, column in table.columns.items())
    return next(((name, str(c)) for name, c in cells if pd.notna(c) and c != ""), ("", ""))


def _summed_column(table: Table, fewest: int = _FEWEST_TO_SUM) -> str:
    """A column whose last number is the total of the others, if the last row has only such."""
    summed = []
    for name, column in table.columns.items():
        if is_numeric(column) and pd.notna(last := column.iloc[-1]):
            above = column.iloc[:-1]
            if not np.isclose(above.sum(), last, rtol=1e-9, atol=0):
                return ""
            if np.count_nonzero(above.dropna()) >= fewest and last > above.max():
                summed.append(name)
    return summed[0] if summed else ""
