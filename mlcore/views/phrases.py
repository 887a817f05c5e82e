"""Numbers and times, worded the same way in every view."""

import math
from datetime import datetime
from typing import Any

from mlcore.storage.result import Result


def number(value: float | None, like: float | None = None) -> str:
    """A score, with as many decimals as suit its size, or the size of `like`."""
    if value is None:
        return "-"
    size = abs(like or value or 1)
    if not 1e-5 < size < 1e15:
        return f"{value:z.4g}"
    magnitude = math.floor(math.log10(size))
    return f"{value:z,.{max(4 - magnitude, 0) if size >= 1 else max(4, 2 - magnitude)}f}"


def score_text(result: Result, *values: float | None) -> str:
    """One of its scores, or the two ends of a range. Those of classes have no unit to adapt to."""
    like = 1 if result.confusion else max(abs(value or 0) for value in values)
    return " to ".join(number(value, like) for value in values)


def rounded(value: Any) -> Any:
    """Five digits of each number in a JSON value."""
    if isinstance(value, dict):
        return {key: rounded(item) for key, item in value.items()}
    if isinstance(value, list):
        return list(map(rounded, value))
    return float(f"{value:.5g}") if isinstance(value, float) else value


def p_value(p: float) -> str:
    return "<0.001" if p < 0.001 else f"{p:.3f}"


def shareable(error: str) -> str:
    """For a page, which gets passed on: a missing file's error goes on to name other files."""
    return "".join(error.partition("there is no such file.")[:2])


def started(stamp: str) -> str:
    return f"{datetime.fromisoformat(stamp):%Y-%m-%d %H:%M %Z}" if stamp else "not started"
