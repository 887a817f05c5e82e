"""What a column holds (numbers, categories or identifiers), and its cells as numbers."""

import re
from collections.abc import Sequence
from itertools import takewhile

import numpy as np
import pandas as pd
import pyarrow as pa

from mlcore.dataset import Array
from mlcore.errors import InputError
from mlcore.labels import as_number
from mlcore.parameters.spelling import shell_argument
from mlcore.tables.numbers import (
    ACCOUNTANTS_MINUS,
    ANY_NUMBER,
    LIMIT,
    PADDED_CODE,
    guess_decimal,
    parse_numbers,
    with_leading_minus,
)
from mlcore.tables.table import Table, has_digits, is_numeric, matches

_ID_NAME = re.compile(
    r"(?i:(.*[\W_])?(id|uuid|guid)|id[\W_].*|identifier|unnamed: 0|row[\W_]?(names?|num(ber)?))"
    r"|.*[a-z0-9](Id|ID)"
)
_ID_NAME_IF_DISTINCT = re.compile(r"(?i).*id|index|x0|no\.?|nr\.?|#|.*code[\W_]number")
_ENDS_LIKE_ID = re.compile(
    r"(?i).*(acid|lipid|fluid|liquid|solid|humid|hybrid|turbid|covid|grid|valid|paid|[lmnr]oid)"
    r"|(.*[\W_])?(aid|bid|mid|rapid|opioid)"
)
_NAMES_SOMETHING = re.compile(r"(?i)(.*[\W_])?(full|first|last|sur|user|file)?(names?|address)")
# Chinese and Japanese have no spaces, and about two characters a word.
_WORD = re.compile(r"[\u3040-\u9fff]{1,2}|[^\s\u3040-\u9fff]+")
_FEWEST_TO_JUDGE = 5
_MOST_WORDY_ROWS = 100
_TEXT_SAMPLE = 200
_MOST_FIXED_ANSWERS = 40
_DECIMAL_SAMPLE = 2_000


def holds_numbers(table: Table, name: str) -> bool:
    """Whether any words in the column are slips among numbers, rather than categories."""
    column = table.columns[name]
    if name in table.nominal or is_numeric(column):
        return name not in table.nominal
    if not has_digits(column):
        return False
    gap_words = table.gap_words(name, among_numbers=True)
    if _plain_numbers(column, gap_words) is not None:
        return not column.isin(gap_words).all()
    counts = column.value_counts(sort=False)
    counts = counts[~counts.index.isin(gap_words)]
    is_number = matches(counts.index, ANY_NUMBER)
    numbers, words = counts[is_number], counts[~is_number]
    if numbers.empty or words.empty:
        return not numbers.empty
    if (len(numbers) > 10 and len(words) <= 3) or matches(words.index, LIMIT).all():
        return True
    # A few such words without cents are codes or grades, such as 2-.
    is_many = len(words) > 5 or words.index.str.contains("[.,]").any()
    if is_many and matches(words.index, ACCOUNTANTS_MINUS).all():
        return True
    is_measured = numbers.index.str.contains("[.,]").any()
    is_rare = words.sum() <= max(2, counts.sum() / 10)
    return bool(numbers.sum() > words.sum() and (is_rare or is_measured))


def holds_codes(table: Table, name: str) -> bool:
    """Whether the cells are digits of one length with zeros in front, as postcodes are."""
    column = table.columns[name]
    if is_numeric(column) or not matches(column, PADDED_CODE).any():
        return False
    cells = column[~column.isin(table.gap_words(name, among_numbers=True))]
    return bool(cells.str.isdecimal().all() and cells.str.len().nunique() == 1)


def read_numbers(table: Table, name: str, otherwise: str = "") -> Array:
    """A column's numbers, with NaN for gaps. `otherwise` is the option that reads it as text."""
    if name in table.faults:
        raise InputError(f"{table.source}, column {name} {table.faults[name]}")
    column, gap_words = table.columns[name], table.gap_words(name, among_numbers=True)
    values: Array = (
        column.to_numpy() if is_numeric(column) else _parsed(table, name, gap_words, otherwise)
    )
    if table.missing:
        # Codes such as -999 and inf were read as numbers.
        codes = pd.to_numeric(pd.Series(gap_words).str.replace(",", "."), errors="coerce")
        values = np.where(np.isin(values, codes), np.nan, values)
    if values.dtype.kind == "f" and np.isinf(values).any():
        row = int(np.isinf(values).argmax())
        fix = shell_argument("missing", [str(values[row])])
        raise table.cell_error(name, row, f"is infinite. Correct it, or make it a gap with {fix}.")
    return values


def _plain_numbers(cells: pd.Series, gap_words: Sequence[str]) -> Array | None:
    """The usual case, which needs no patterns; None if any cell is something else."""
    try:
        plain = pa.array(cells.mask(cells.isin(gap_words))).cast(pa.float64())
    except pa.ArrowInvalid:
        return None
    return np.asarray(plain.to_numpy(zero_copy_only=False))


def _parsed(table: Table, name: str, gap_words: Sequence[str], otherwise: str) -> Array:
    cells = table.columns[name]
    if table.decimal != "," and (plain := _plain_numbers(cells, gap_words)) is not None:
        return plain
    positions, cells = pd.factorize(cells)
    is_gap = pd.Series(cells.isin(gap_words))
    cells = with_leading_minus(pd.Series(cells))
    decimal = table.decimal or guess_decimal(cells[:_DECIMAL_SAMPLE])
    values = parse_numbers(cells.mask(is_gap), decimal or ".")

    is_stray = values.isna() & ~is_gap
    if is_stray.any():
        strays = np.flatnonzero(is_stray.to_numpy()[positions])
        raise _stray_error(table, name, strays, decimal or ".", otherwise)
    if decimal is None and (has_comma := cells.str.contains(",") & ~is_gap).any():
        problem = "could be thousands or a fraction. Give decimal=. or decimal=, to say which."
        raise table.cell_error(name, int(has_comma.to_numpy()[positions].argmax()), problem)
    return np.asarray(values.to_numpy()[positions])


def _stray_error(table: Table, name: str, rows: Array, decimal: str, otherwise: str) -> InputError:
    """Why the first of these cells is no number, and what would settle it."""
    word = table.columns[name].iloc[rows[0]]
    if ANY_NUMBER.fullmatch(word) and any(map(str.isdigit, word)):
        problem = f"is unlike the column's other numbers, in unit or in decimal mark ({decimal})."
        return table.cell_error(name, rows[0], f"{problem} Correct it, or give decimal=.")
    fix = f"make it a gap with {shell_argument('missing', [*(table.missing or ()), word[:60]])}"
    if otherwise:
        value = "classification" if otherwise == "task" else name
        fix += f", or read the column as text with {shell_argument(otherwise, value)}"
    if LIMIT.fullmatch(word):
        problem = f"is a limit, not a number. Replace it with a number of your choice, {fix}."
        return table.cell_error(name, rows[0], problem)
    # Units under the header, a repeated header and notes below the table have no number at all.
    if len(rows) <= _MOST_WORDY_ROWS and not _has_number(table, rows[0]):
        wordy = {row for row in rows if not _has_number(table, row)}
        following = range(rows[0], min(len(table), rows[0] + _MOST_WORDY_ROWS))
        wordy.update(takewhile(lambda row: not _has_number(table, row), following))
        problem = "is not a number, and its row has none."
        return table.rows_error(sorted(wordy), name, problem, f" Otherwise correct it, or {fix}.")
    return table.cell_error(name, rows[0], f"is not a number. Correct it, or {fix}.")


def _has_number(table: Table, row: int) -> bool:
    return any(ANY_NUMBER.fullmatch(str(column.iloc[row])) for column in table.columns.values())


def read_categories(table: Table, name: str, known: Sequence[str] = ()) -> tuple[Array, list[str]]:
    """Each cell's position among the categories, with NaN for gaps, and those categories.

    They start with `known`, which a cell also matches if it is only respelled: 1 for 01, and
    yes for Yes.
    """
    positions, cells = pd.factorize(table.text(name))
    gap_words = table.gap_words(name, among_numbers=is_numeric(table.columns[name]))
    codes = {category: code for code, category in enumerate(known)}
    by_value = {_value(category): code for category, code in codes.items()}
    categories = list(known)
    for cell in sorted(set(cells).difference(codes, gap_words)):
        codes[cell] = by_value.get(_value(cell), len(categories))
        if codes[cell] == len(categories):
            categories.append(cell)
    return np.array([codes.get(cell, np.nan) for cell in cells], float)[positions], categories


def read_texts(table: Table, name: str, known: Sequence[str] = ()) -> tuple[Array, list[str]]:
    """As `read_categories` for free text, which is never respelled."""
    cells = table.text(name)
    cells = cells.mask(cells.isin(table.gap_words(name, among_numbers=False)))
    codes, texts = pd.factorize(cells, sort=True)
    return np.where(codes < 0, np.nan, codes + len(known)), [*known, *texts]


def _value(cell: str) -> str | float:
    # Longer codes would lose digits as floats.
    if (number := as_number(cell)) is not None and len(cell) < 16:
        return number
    # Single letters and codes often differ by case on purpose.
    return cell.casefold() if len(cell) > 1 and not any(map(str.isdigit, cell)) else cell


def is_id_name(name: str) -> bool:
    return bool(_ID_NAME.fullmatch(name))


def is_row_counter(table: Table, name: str, values: Array) -> bool:
    """Whether a column of numbers only tells the rows apart."""
    if len(values) < _FEWEST_TO_JUDGE or values[0] != np.round(values[0]):
        return False
    if values[-1] == values[0] + (len(values) - 1.0) and (np.diff(values) == 1).all():
        is_first = name == next(iter(table.columns))
        return bool(values[0] in (0, 1) or (is_first and not 1500 < values[0] < 2200))
    if table.has_header and _ID_NAME_IF_DISTINCT.fullmatch(name) and len(values) >= 20:
        if _ENDS_LIKE_ID.fullmatch(name):
            return False
        # x0 is also the name of a measurement, but one that is seldom just the rows' numbers.
        is_dense = name != "x0" or np.ptp(values) < 2 * len(values)
        return bool(is_dense and (values % 1 == 0).all() and len(np.unique(values)) == len(values))
    return False


def is_free_text(name: str, codes: Array, categories: Sequence[str]) -> bool:
    """Whether the cells are sentences, rather than names, codes or a few fixed answers."""
    is_distinct = is_mostly_distinct(codes, categories)
    if _NAMES_SOMETHING.fullmatch(name) or not (
        is_distinct or len(categories) > _MOST_FIXED_ANSWERS
    ):
        return False
    sample = categories[:: len(categories) // _TEXT_SAMPLE + 1]
    words = [word for cell in sample for word in _WORD.findall(cell) if word[0].isalpha()]
    # Names of people and places are short, and their words have capitals.
    is_prose = 2 * sum(word[0].isupper() for word in words) < len(words)
    return len(words) >= (3 if is_distinct and is_prose else 7) * len(sample)


def is_mostly_distinct(codes: Array, categories: Sequence[str]) -> bool:
    filled = np.count_nonzero(~np.isnan(codes))
    return bool(len(categories) >= _FEWEST_TO_JUDGE and 2 * len(categories) > filled)
