"""The calendar parts of dates, as whole numbers for trees or as waves for other models."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from mlcore.dataset import Array, Origin, as_datetimes

# For each part that recurs: its values in a cycle, the cycle's days, and its most pairs of waves.
_CYCLES = {"month": (12, 365, 2), "weekday": (7, 7, 3), "hour": (24, 1, 4)}
_ROWS_A_PAIR = 20


def calendar(days: Array) -> dict[str, Array]:
    """The parts of each date, NaN for a gap. Monday is 0, and 9:30 is the hour 9.5."""
    times = as_datetimes(days)
    years, months, dates = (times.astype(f"datetime64[{unit}]") for unit in "YMD")
    day = np.timedelta64(1, "D")
    return {
        "year": (years - np.datetime64("1970")) / np.timedelta64(1, "Y") + 1970,
        "month": (months - years) / np.timedelta64(1, "M") + 1,
        "day": (dates - months) / day + 1,
        "weekday": (dates - np.datetime64("1970-01-05")) / day % 7,
        "hour": (times - dates) / np.timedelta64(1, "h"),
    }


def _distinct(values: Array) -> Array:
    return np.unique(values[~np.isnan(values)])


@dataclass(eq=False)
class CalendarParts:
    """The year, month, day, weekday and hour, of which a part that never varies is left out."""

    keeps_gaps: bool

    def fit_transform(self, values: Array, texts: Sequence[str]) -> Array:
        parts = calendar(_distinct(values))
        self.parts = [part for part, each in parts.items() if len(np.unique(each)) > 1]
        return self.transform(values, texts)

    def transform(self, values: Array, texts: Sequence[str]) -> Array:
        parts = calendar(values)
        block = np.reshape([parts[part] for part in self.parts], (-1, len(values))).T
        return block if self.keeps_gaps else np.nan_to_num(block, nan=-1)

    def columns(self, name: str, texts: Sequence[str]) -> list[tuple[str, Origin]]:
        return [(f"{name}.{part}", Origin(name, "calendar")) for part in self.parts]


class CalendarWaves:
    """Sines and cosines of the month, weekday and hour, so that December is next to January.

    Pair k turns k times in a cycle, which lets a linear model draw two rush hours. Its height is
    1 / k, so that the distance between rows still follows the time between them.
    """

    def fit_transform(self, values: Array, texts: Sequence[str]) -> Array:
        days = _distinct(values)
        parts = calendar(days)
        self.waves: list[tuple[str, int]] = []
        for part, (_, length, most) in _CYCLES.items():
            # A cycle shows only in dates that cover more than one, and are closer together than it.
            if len(days) > 1 and np.diff(days).min() < length < np.ptp(days):
                pairs = min(most, len(np.unique(parts[part])) // 2, len(values) // _ROWS_A_PAIR)
                self.waves += [(part, k) for k in range(1, pairs + 1)]
        return self.transform(values, texts)

    def transform(self, values: Array, texts: Sequence[str]) -> Array:
        parts, waves = calendar(values), []
        for part, k in self.waves:
            angles = 2 * np.pi * k * parts[part] / _CYCLES[part][0]
            waves += [np.sin(angles) / k, np.cos(angles) / k]
        # Rounded, so that the sine of a half turn is 0 and not a faint column of its own.
        return np.nan_to_num(np.reshape(waves, (-1, len(values))).T.round(12))

    def columns(self, name: str, texts: Sequence[str]) -> list[tuple[str, Origin]]:
        return [
            (f"{name}.{part}.{wave}{k}", Origin(name, "calendar"))
            for part, k in self.waves
            for wave in ("sin", "cos")
        ]
