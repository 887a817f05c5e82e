"""Numbers as people write them: 1.5, 1,5, 1,234.5, 1 234,5, $3, 40% and (1.50)."""

import re
from collections.abc import Iterable

import pandas as pd

SHEET_ERRORS = ("#N/A", "#DIV/0!", "#VALUE!", "#REF!", "#NAME?", "#NUM!", "#NULL!")
GAP_IN_NUMBERS = (
    *("", "?", "-", "--", "\N{EN DASH}", "\N{EM DASH}", ".", "\\N", "<NA>"),
    *("NA", "na", "N/A", "n/a", "n.a.", "NaN", "nan", "NAN"),
    *("NULL", "null", "Null", "None", "none"),
    *SHEET_ERRORS,
)
_MINUS = "\N{MINUS SIGN}"
_SPACES = " \N{NO-BREAK SPACE}\N{NARROW NO-BREAK SPACE}"
SIGNS = "$€£¥₹₩₽₺₪₫₱₦฿%"
_GROUPING = {
    decimal: f"[{mark}'\N{RIGHT SINGLE QUOTATION MARK}{_SPACES}]"
    for decimal, mark in {".": ",", ",": "."}.items()
}


def _pattern(decimal: str) -> str:
    grouped = f"[1-9][0-9]{{0,2}}(?:{_GROUPING[decimal]}[0-9]{{3}})+"
    if decimal == ".":
        # As in India: 12,34,567.
        grouped += "|[1-9][0-9]?(?:,[0-9]{2})+,[0-9]{3}"
    digits = f"(?:(?:[0-9]+|{grouped})(?:[{decimal}][0-9]*)?|[{decimal}][0-9]+)"
    unit = f"[{_SPACES}]?[{SIGNS}][{_SPACES}]?"
    sign = f"[-+{_MINUS}]?"
    return f"(?:{sign}{unit}|{unit}{sign}|{sign}){digits}(?:[eE][-+]?[0-9]+)?(?:{unit})?"


_WITH_DECIMAL = {decimal: re.compile(_pattern(decimal)) for decimal in ".,"}
ANY_NUMBER = re.compile(f"{_pattern('.')}|{_pattern(',')}|[-+]?(?i:inf|infinity)")
LIMIT = re.compile(f"[<>≤≥]=? ?(?:{ANY_NUMBER.pattern})")
# Shorter ones, such as 07 and 0830, are mostly months and times.
PADDED_CODE = re.compile("0[0-9]{4,}")
_AMOUNT = f"[{SIGNS}]? ?[0-9][0-9.,' ]*[{SIGNS}]?"
ACCOUNTANTS_MINUS = re.compile(rf"\(({_AMOUNT})\)|({_AMOUNT})-")
_MAYBE_THOUSANDS = r"-?[1-9][0-9]{0,2}\.[0-9]{3}"


def guess_decimal(cells: Iterable[str]) -> str | None:
    """The decimal mark that these cells prove, if any: 1,5 does, and 1,234 does not."""
    lead = sum(
        bool(_WITH_DECIMAL[","].fullmatch(cell)) - bool(_WITH_DECIMAL["."].fullmatch(cell))
        for cell in cells
        if "," in cell or "." in cell
    )
    return None if lead == 0 else "," if lead > 0 else "."


def with_leading_minus(cells: pd.Series) -> pd.Series:
    """Accountants write -12.50 as (12.50) or 12.50-."""
    return cells.str.replace(f"^(?:{ACCOUNTANTS_MINUS.pattern})$", r"-\1\2", regex=True)


def doubtful_point(cells: pd.Series, expects_commas: bool) -> str | None:
    """A cell such as 2.113 that may well be 2113, if the column has nothing to settle it."""
    has_point = cells.str.contains(r"\d\.")
    pointed, whole = cells[has_point], pd.to_numeric(cells[~has_point], errors="coerce")
    if pointed.empty or not pointed.str.fullmatch(_MAYBE_THOUSANDS).all():
        return None
    # 900 beside 2.113 would be an odd pair of decimals.
    is_odd = whole.max() >= max(100, pointed.astype(float).max())
    return str(pointed.iloc[0]) if expects_commas or is_odd else None


def parse_numbers(cells: pd.Series, decimal: str) -> pd.Series:
    """Each cell's number, or NaN. A unit is dropped only where it is the column's usual one."""
    cells = cells.where(cells.str.fullmatch(_WITH_DECIMAL[decimal].pattern))
    if cells.str.contains(f"[{SIGNS}]").any():
        units = cells.str.replace(f"[^{SIGNS}]", "", regex=True)
        cells = cells.where(units == units.mode()[0])
    plain = cells.str.replace(f"{_GROUPING[decimal]}|[{SIGNS}]", "", regex=True)
    return plain.str.replace(decimal, ".").str.replace(_MINUS, "-").astype("float64")
