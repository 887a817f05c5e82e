"""Numbers with a unit, such as 1197 CC or 40%, and the same amounts written another way."""

import re
from dataclasses import replace
from itertools import islice

import numpy as np
import pandas as pd

from mlcore.dataset import Array
from mlcore.tables.columns import read_numbers
from mlcore.tables.numbers import ANY_NUMBER, SIGNS
from mlcore.tables.table import Table, is_numeric, matches

FRACTION = "% as a fraction"
"""The unit of a workbook's cells that show 29% and hold 0.29."""
_WORD = r"(?:[^\W\d_]|°)[\w°/.]{0,11}"
_NUMBER = r"[-+]?(?:\.?\d[\d.,']*|\d{1,3}(?:\s\d{3})+(?:[.,]\d+)?)"
_WITH_WORD = re.compile(rf"^(?P<number>{_NUMBER})(?P<space>\s?)(?P<unit>{_WORD})$")
# Without a space, 4th, 2B and 1990s are names.
_NO_UNIT = re.compile(r"st|nd|rd|th|s|[A-Z]|[a-f]|.*\d.*")
_SHORTEST_WORD = 3
_SAMPLE = 20


def unit_words(table: Table, name: str) -> list[str]:
    """The words after a column's numbers, if it has nothing but such numbers and gaps."""
    column = table.columns[name]
    if is_numeric(column) or name in table.nominal:
        return []
    if not any(map(_WITH_WORD.match, _first_cells(table, name))):
        return []
    gap_words = table.gap_words(name, among_numbers=True)
    cells = column[~column.isin(gap_words)].drop_duplicates()
    parts = cells.str.extract(_WITH_WORD)
    units = list({_singular(unit): unit for unit in parts["unit"].dropna()}.values())
    is_amount = matches(parts["number"], ANY_NUMBER)
    is_name = (parts["space"] == "") & matches(parts["unit"], _NO_UNIT)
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
    return next((found["unit"] for found in map(_WITH_WORD.match, table.text(name)) if found), "")


def read_amounts(table: Table, name: str, unit: str | None, otherwise: str = "") -> Array:
    """A column's numbers in `unit`, which is "" for plain numbers and None if it is unknown."""
    column = table.columns[name]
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


def _without_word(cells: pd.Series, unit: str) -> pd.Series:
    singular = _singular(unit)
    if len(singular) >= _SHORTEST_WORD:
        cells = cells.str.removesuffix(f"{singular}s")
    return cells.str.removesuffix(singular).str.strip()


def _singular(unit: str) -> str:
    """Days and day are one unit, but ms and m are two."""
    return unit.removesuffix("s") if len(unit) > _SHORTEST_WORD else unit
