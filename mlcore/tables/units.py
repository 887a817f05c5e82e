"""Numbers with a unit, such as 1197 CC, USD 5 or 40%, and the same amounts written another way."""

import re
from dataclasses import replace
from itertools import islice

import numpy as np
import pandas as pd

from mlcore.dataset import Array
from mlcore.encoding.categories import MANY_CATEGORIES
from mlcore.tables.columns import read_numbers
from mlcore.tables.durations import DURATION, DURATION_UNITS, duration_units, read_durations
from mlcore.tables.numbers import ANY_NUMBER, SIGNS
from mlcore.tables.table import Table, is_numeric, matches

FRACTION = "% as a fraction"
"""The unit of a workbook's cells that show 29% and hold 0.29."""
_WORD = r"(?:[^\W\d_]|°)[\w°/.$]{0,11}"
_NUMBER = r"[-+]?(?:\.?\d[\d.,']*|\d{1,3}(?:\s\d{3})+(?:[.,]\d+)?)"
_WITH_WORD = re.compile(rf"^(?P<number>{_NUMBER})(?P<space>\s?)(?P<unit>{_WORD})$")
# Only a currency may stand in front, since Room 5 and LOT 5 are names.
_CURRENCY_FIRST = re.compile(
    r"^(USD|EUR|GBP|CHF|JPY|CNY|INR|CAD|AUD|NZD|SGD|HKD|SEK|NOK|DKK|PLN|CZK|BRL|MXN|ZAR|AED|SAR|PKR"
    rf"|IDR|NGN|KES|(?:Rs|Rp|kr)\.?|[A-Z]{{1,2}}\$)\s?({_NUMBER})$"
)
# Without a space, 4th, 2B and 1990s are names.
_NO_UNIT = re.compile(r"st|nd|rd|th|s|[A-Z]|[a-f]|.*\d.*")
_SHORTEST_WORD = 3
_SAMPLE = 20


def unit_words(table: Table, name: str) -> list[str]:
    """The words after a column's numbers, if it has nothing but such numbers and gaps."""
    column = table.columns[name]
    if is_numeric(column) or name in table.nominal:
        return []
    first = _first_cells(table, name)
    may_be_times, has_words = all(map(DURATION.match, first)), any(map(_word, first))
    if not (may_be_times or has_words):
        return []
    gap_words = table.gap_words(name, among_numbers=True)
    filled = column[~column.isin(gap_words)]
    cells = filled.drop_duplicates()
    if may_be_times and (ways := duration_units(cells)):
        # Times that recur, such as the hours of a day, tell more as categories.
        return ways if len(cells) > min(MANY_CATEGORIES, len(filled) / 2) else []
    if not has_words:
        return []
    cells = _currency_last(cells)
    parts = cells.str.extract(_WITH_WORD)
    units = list({_singular(unit): unit for unit in parts["unit"].dropna()}.values())
    is_amount = matches(parts["number"], ANY_NUMBER)
    is_name = (parts["space"] == "") & matches(parts["unit"], _NO_UNIT)
    # The answers of a survey are often numbered: 1. Yes.
    is_name |= parts["number"].str.endswith(".", na=False)
    # Zero needs no unit, and some exports write one after a gap: null bhp.
    is_other = (cells == "0") | _without_word(cells, units[0]).isin(gap_words)
    return units if is_amount.sum() > 1 and (is_amount & ~is_name | is_other).all() else []


def unit_sign(table: Table, name: str) -> str:
    """The currency or percent sign of a column of numbers, if it has one."""
    if name in table.fractions:
        return FRACTION
    if is_numeric(table.columns[name]):
        return ""
    return next((sign for cell in _first_cells(table, name) for sign in SIGNS if sign in cell), "")


def first_word(table: Table, name: str) -> str:
    """The unit of the first cell that has one, for a column that is said to have units."""
    cells = table.text(name)
    ways = duration_units(cells[~cells.isin(table.gap_words(name, among_numbers=True))])
    return ways[0] if ways else next(filter(None, map(_word, cells)), "")


def read_amounts(table: Table, name: str, unit: str | None, otherwise: str = "") -> Array:
    """A column's numbers in `unit`, which is "" for plain numbers and None if it is unknown."""
    column = table.columns[name]
    if unit in DURATION_UNITS:
        return read_durations(table, name, unit)
    if unit and unit not in (*SIGNS, FRACTION) and not is_numeric(column):
        table = replace(table, columns={**table.columns, name: _without_word(column, unit)})
    values = read_numbers(table, name, otherwise)
    if unit is None or (sign := unit_sign(table, name)) in ("", unit):
        return values
    if {sign, unit} == {"%", FRACTION}:
        return np.round(values / 100 if sign == "%" else values * 100, 12)
    if sign == FRACTION or (sign != "%" and not unit):
        return values
    problem = (
        f"is in {sign}, but in training the column was in {unit}. Convert it."
        if unit
        else "is a percentage, but in training the column had plain numbers, so 40% could be 40 "
        "or 0.4. Write it as training did."
    )
    raise table.cell_error(name, int(column.str.contains(sign, regex=False).argmax()), problem)


def _first_cells(table: Table, name: str) -> list[str]:
    """A unit holds throughout, so a few cells show it, and a long column costs no time."""
    gap_words = table.gap_words(name, among_numbers=True)
    return list(islice((cell for cell in table.columns[name] if cell not in gap_words), _SAMPLE))


def _word(cell: str) -> str:
    found = _WITH_WORD.match(_CURRENCY_FIRST.sub(r"\2 \1", cell))
    return found["unit"] if found else ""


def _currency_last(cells: pd.Series) -> pd.Series:
    return cells.str.replace(_CURRENCY_FIRST.pattern, r"\2 \1", regex=True)


def _without_word(cells: pd.Series, unit: str) -> pd.Series:
    cells, singular = _currency_last(cells), _singular(unit)
    if len(singular) >= _SHORTEST_WORD:
        cells = cells.str.removesuffix(f"{singular}s")
    return cells.str.removesuffix(singular).str.strip()


def _singular(unit: str) -> str:
    """Days and day are one unit, but ms and m are two."""
    return unit.removesuffix("s") if len(unit) > _SHORTEST_WORD else unit
