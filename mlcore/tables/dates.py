"""Dates and timestamps in their usual spellings, as days since the start of 1970 in UTC."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from mlcore.dataset import MILLISECONDS_A_DAY, Array
from mlcore.parameters.spelling import shell_argument
from mlcore.tables.table import TEXT, Table, has_digits, is_numeric, matches

_ISO = r"\d{4}-\d\d-\d\d([T ]\d\d:\d\d(:\d\d(\.\d+)?)?(Z|[-+]\d\d:?\d\d)?)?"
_PARTS = (
    r"(?i)^(?:(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*[.,]* )?(?P<day>.+?)"
    r"(?:(?:T|,? |,? at )(?P<hour>\d\d?):(?P<minute>[0-5]\d)(?::(?P<second>[0-5]\d(?:\.\d+)?))?"
    r" ?(?:(?P<half>[ap])\.?m\.?)? ?(?:Z|UTC|GMT)?"
    r"(?:(?P<sign>[-+])(?P<zone_hours>\d\d?):?(?P<zone_minutes>\d\d)?)?)?$"
)
_MONTH = (
    r"(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)"
    r"(?:uary|ruary|ch|il|ust|tember|ober|ember|e|y|t)?"
)
# Versions such as 1.2.10 and lists such as 8 10 12 would pass for dates with a short year.
_NO_DATE = re.compile(r"\d\.\d\d?\.\d\d|\d\d\.\d\.\d\d|[\d ,]+")
_PLAIN_FORMATS = (
    *("%Y %m %d", "%d %b %Y", "%b %d %Y", "%Y %b %d", "%d %b %y", "%b %d %y"),
    *("%Y %m", "%m %Y", "%b %Y", "%Y %b", "%b %y"),
)
_DAY_FIRST, _MONTH_FIRST = ("%d %m %Y", "%d %m %y"), ("%m %d %Y", "%m %d %y")
_GAPS = ("NaT", "0000-00-00", "0000-00-00 00:00:00")
_DATE_NAME = re.compile(r"(?i:(.*[\W_])?(date|datetime|timestamp)([\W_].*)?|time|day)|.*[a-z]Date")
_EXCEL_1970 = 25_569
_FIRST_SHORT_YEAR = 1940
"""Years of two digits lie in the century from here; dates of birth are commoner than far plans."""
_MOST_SHORT_DAYS = 90 * 365
_SAMPLE = 200
_FEWEST_DATES = 0.8
_LONGEST = 60


@dataclass(frozen=True)
class Dates:
    days: Array
    day_first: bool | None
    """None where no cell depends on it."""


def holds_dates(table: Table, name: str) -> bool:
    """Whether any other cells in the column are slips among dates."""
    column = table.columns[name]
    if name in table.nominal:
        return False
    if is_numeric(column):
        # Only its name tells 20200131, Excel's 43861 or a Unix time from an amount.
        if not _DATE_NAME.fullmatch(name):
            return False
        is_large = column.min() > (10_000 if "date" in name.lower() else 10**7)
        return bool(is_large and _from_numbers(column.dropna()[:_SAMPLE]).notna().all())
    if not has_digits(column):
        return False
    cells = column[~column.isin(_gap_words(table, name))]
    cells = cells[:: len(cells) // _SAMPLE + 1]
    fewest = _FEWEST_DATES * len(cells)
    cells = cells[cells.str.contains(r"[-/. A-Za-z]\d\d|\d{4}[-/. Q]")]
    cells = cells[~_is_number(cells) & ~matches(cells, _NO_DATE)]
    if not len(cells) >= fewest > 0:
        return False
    return bool(_milliseconds(cells).notna().any(axis=1).sum() >= fewest)


def read_dates(table: Table, name: str, usual_order: bool | None = None) -> Dates:
    """`day_first=` settles the order of day and month, else the cells, else `usual_order`."""
    positions, distinct = pd.factorize(table.text(name))
    cells = pd.Series(distinct)
    is_gap = cells.isin(_gap_words(table, name))
    readings = _milliseconds(cells[~is_gap]).reindex(cells.index)
    as_day, as_month = readings["day_first"], readings["month_first"]

    def refuse_any(is_wrong: pd.Series, problem: str) -> None:
        if is_wrong.any():
            raise table.cell_error(name, int(is_wrong.to_numpy()[positions].argmax()), problem)

    if (is_stray := as_day.isna() & as_month.isna() & ~is_gap).any():
        words = [*(table.missing or ()), cells[is_stray].iloc[0][:_LONGEST]]
        refuse_any(
            is_stray,
            f"is not a date, such as 2020-12-31. Correct it, make it a gap with "
            f"{shell_argument('missing', words)}, or give {shell_argument('categorical', name)}.",
        )
    differs = (as_day != as_month) & ~is_gap
    day_first = table.day_first
    if day_first is None and differs.any():
        lead = as_day.count() - as_month.count()
        is_proven = readings[~is_gap].isna().any(axis=None)
        day_first = bool(lead >= 0) if is_proven else usual_order
    if day_first is None:
        refuse_any(
            differs,
            "could have the day or the month first. Give day_first=true or day_first=false.",
        )
    chosen, first = (as_day, "day") if day_first else (as_month, "month")
    refuse_any(
        chosen.isna() & ~is_gap,
        f"is no date with the {first} first, as this column is read. Correct it, or day_first=.",
    )
    short = chosen.mask(cells.str.contains(r"\d{4}"))
    refuse_any(
        (short - short.min()) / MILLISECONDS_A_DAY > _MOST_SHORT_DAYS,
        "could be in either of two centuries. Write the column's years with four digits.",
    )
    days = chosen.to_numpy(float)[positions] / MILLISECONDS_A_DAY
    return Dates(days, day_first if differs.any() else table.day_first)


def _gap_words(table: Table, name: str) -> tuple[str, ...]:
    return (*table.gap_words(name, among_numbers=True), *_GAPS)


def _is_number(cells: pd.Series) -> pd.Series:
    return cells.str.fullmatch(r"[0-9]+(\.[0-9]+)?")


def _milliseconds(cells: pd.Series) -> pd.DataFrame:
    """Each cell read with the day first and with the month first; NaN where it is no date.

    pandas' own guessing takes the order cell by cell, and so swaps day and month in silence.
    """
    is_iso, is_number = cells.str.fullmatch(_ISO), _is_number(cells)
    plain = pd.concat(
        [_parsed(cells[is_iso], ["ISO8601"]), _from_numbers(cells[is_number].astype(float))]
    )
    readings = pd.DataFrame({"day_first": plain, "month_first": plain})
    if len(others := cells[~is_iso & ~is_number & (cells.str.len() < _LONGEST)]):
        readings = pd.concat([readings, _from_parts(others)])
    return readings.reindex(cells.index).round()


def _from_parts(cells: pd.Series) -> pd.DataFrame:
    parts = cells.str.replace("[\\s\u00a0\u202f]+", " ", regex=True).str.extract(_PARTS)
    day = parts["day"].str.lower()
    day = day.str.replace(_MONTH, r" \1 ", regex=True)
    day = day.str.replace(r"(\d)(?:st|nd|rd|th)\b(?: of)?", r"\1", regex=True)
    day = day.str.replace("[-/., ]+", " ", regex=True).str.strip()
    for quarter, month in enumerate(("jan", "apr", "jul", "oct"), 1):
        pattern = rf"^(?:(\d{{4}}) ?q{quarter}|q{quarter} (\d{{4}}))$"
        day = day.str.replace(pattern, rf"{month} \1\2", regex=True)

    clock = parts[["hour", "minute", "second", "zone_hours", "zone_minutes"]]
    hour, minute, second, zone_hours, zone_minutes = clock.astype(float).fillna(0).to_numpy().T
    half = parts["half"].str.lower()
    hour = np.where(half.isna(), hour, hour % 12 + np.where(half == "p", 12, 0))
    zone = np.where(parts["sign"] == "-", -1, 1) * (60 * zone_hours + zone_minutes)
    time = np.where(hour <= 24, 1000 * (60 * (60 * hour + minute - zone) + second), np.nan)

    plain = _parsed(day, _PLAIN_FORMATS)
    orders = {"day_first": _DAY_FIRST, "month_first": _MONTH_FIRST}
    return pd.DataFrame(
        {order: plain.fillna(_parsed(day, formats)) + time for order, formats in orders.items()}
    )


def _from_numbers(numbers: pd.Series) -> pd.Series:
    """Their size tells a year, Excel's count of days, 20200131 and a Unix time apart."""
    is_whole = numbers % 1 == 0
    digits = numbers[is_whole & (numbers.between(1000, 2999) | numbers.between(1e7, 1e8 - 1))]
    readings = [
        _parsed(digits.astype("int64").astype(TEXT), ["%Y", "%Y%m%d"]),
        (numbers[numbers.between(10_000, 99_999)] - _EXCEL_1970) * MILLISECONDS_A_DAY,
        numbers[numbers.between(1e8, 1e10)] * 1000,
        numbers[numbers.between(1e11, 1e13)],
    ]
    return pd.concat([part.astype(float) for part in readings]).reindex(numbers.index)


def _parsed(cells: pd.Series, formats: Sequence[str]) -> pd.Series:
    """Milliseconds since 1970, by the first format that fits."""
    found = pd.Series(np.nan, cells.index)
    for layout in formats:
        if len(rest := cells[found.isna()].dropna()):
            times = pd.to_datetime(rest, format=layout, errors="coerce", utc=True)
            if "%y" in layout:
                is_late = times.dt.year >= _FIRST_SHORT_YEAR + 100
                times = times.mask(is_late, times - pd.DateOffset(years=100))
            # Outside these years lie codes, and stand-ins for a gap such as 9999-12-31.
            times = times[times.dt.year.between(1500, 2400)]
            found[times.index] = times.dt.as_unit("ms").astype("int64")
    return found
