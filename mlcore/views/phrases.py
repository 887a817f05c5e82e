"""Numbers, counts and settings, worded the same way in every view."""

from collections.abc import Mapping, Sequence
from datetime import datetime
from typing import Any

from mlcore.pages.rows import significant
from mlcore.parameters.spelling import spell


def number(value: float | None) -> str:
    """A score: four decimals where those show it well, else five digits."""
    if value is None:
        return "-"
    return f"{value:z.4f}" if value == 0 or 0.001 <= abs(value) < 10 else significant(value, 5)


def span(interval: Sequence[float]) -> str:
    return " to ".join(map(number, interval))


def counted(count: int, noun: str) -> str:
    plural = "es" if noun.endswith("s") else "s"
    return f"{count:,} {noun}{'' if count == 1 else plural}"


def assignments(values: Mapping[str, Any]) -> str:
    """As they would be typed."""
    return " ".join(f"{key}={spell(value)}" for key, value in values.items())


def started(stamp: str) -> str:
    return f"{datetime.fromisoformat(stamp):%Y-%m-%d %H:%M %Z}" if stamp else "not started"
