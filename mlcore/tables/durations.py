"""Times of day and durations, such as 17:30, 5:30 PM, 1:02:10 and 2h 7m, as hours."""

import re

import numpy as np
import pandas as pd

from mlcore.dataset import Array
from mlcore.tables.table import Table

# 4:35 may also be minutes and seconds. That is harmless for as long as every cell has two parts,
# so the two ways of writing count as two units.
TWO_PARTS, THREE_PARTS = DURATION_UNITS = "h:mm", "h:mm:ss"
DURATION = re.compile(
    r"(?i)^(?:(?:(?P<days>-?\d+) days?,? \+?)?(?P<hours>\d{1,4}):(?P<minutes>[0-5]\d)"
    r"(?::(?P<seconds>[0-5]\d))?(?P<fraction>\.\d+)?(?:\s?(?P<half>[ap])\.?m\.?)?"
    r"|(?=\d)(?:(?P<h>\d+) ?(?:h|hrs?|hours?) ?)?(?:(?P<m>\d+) ?(?:m|mins?|minutes?) ?)?"
    r"(?:(?P<s>\d+) ?(?:s|secs?|seconds?))?)$"
)


def duration_units(cells: pd.Series) -> list[str]:
    """How the cells are written, if all of them are times."""
    parts = cells.str.extract(DURATION)
    # Alone, 5 m and 5 h are ordinary units.
    has_several = parts["hours"].notna() | (parts[["h", "m", "s"]].count(axis=1) > 1)
    if not (has_several.any() and parts.notna().any(axis=1).all()):
        return []
    return sorted(set(np.where(_has_two_parts(parts), TWO_PARTS, THREE_PARTS).tolist()))


def read_durations(table: Table, name: str, unit: str) -> Array:
    """Hours, with NaN for gaps. A plain number is taken as hours already."""
    positions, distinct = pd.factorize(table.text(name))
    cells = pd.Series(distinct)
    parts = cells.str.extract(DURATION)
    number = parts.drop(columns="half").astype(float).fillna(0)
    half = parts["half"].str.lower()
    hours = np.where(half.isna(), number.hours, number.hours % 12 + 12 * (half == "p"))
    minutes = 60 * (24 * number.days + hours + number.h) + number.minutes + number.m
    last_part = np.where(_has_two_parts(parts), 60, 1)
    seconds = 60 * minutes + number.seconds + number.s + last_part * number.fraction

    is_gap = cells.isin(table.gap_words(name, among_numbers=True))
    plain = pd.to_numeric(cells, errors="coerce")
    values = (seconds / 3600).where(parts.notna().any(axis=1), plain).mask(is_gap)
    is_unlike = _has_two_parts(parts) if unit == THREE_PARTS else number.seconds > 0
    is_wrong = ((is_unlike & half.isna()) | ~np.isfinite(values)) & ~is_gap
    if is_wrong.any():
        problem = f"is not written as {unit}, as this column is read. Write it that way."
        raise table.cell_error(name, int(is_wrong.to_numpy()[positions].argmax()), problem)
    return np.asarray(values.to_numpy(float)[positions])


def _has_two_parts(parts: pd.DataFrame) -> pd.Series:
    return parts["hours"].notna() & parts["seconds"].isna()
