"""Rows in the order of time, cut so that equal times stay on one side."""

from dataclasses import dataclass
from typing import Annotated

import numpy as np

import mlcore

TimeOption = Annotated[str | None, "a column of dates or numbers; later rows are the test rows"]


@dataclass(frozen=True, eq=False)
class Timeline:
    name: str
    rows: mlcore.Array
    """Positions, earliest first."""
    times: mlcore.Array
    """Those rows' times."""

    @classmethod
    def of(cls, data: mlcore.Dataset, column: str | None) -> "Timeline":
        if column is None:
            return cls("file order", np.arange(len(data)), np.arange(len(data)))
        name = data.column_name(column, "time")
        times = data.column(name)
        if times.dtype == object:
            raise mlcore.InputError(
                f"time={column}: that column holds text, which has no order in time. Name a column "
                f"of numbers or dates; {mlcore.shell_argument('dates', [name])} reads it as dates."
            )
        if (gaps := np.isnan(times)).any():
            raise mlcore.InputError(
                f"time={column}: row {data.rows[gaps.argmax()]} has no value, so it has no place "
                "in time. Fill it in, or delete the row."
            )
        rows = np.argsort(times, kind="stable")
        return cls(f"order of {name}", rows, times[rows])

    def cuts(self, wanted: mlcore.Array) -> mlcore.Array:
        """The nearest places at which the time changes; fewer, where some coincide."""
        changes = np.flatnonzero(self.times[1:] != self.times[:-1]) + 1
        if not len(changes):
            raise mlcore.InputError(f"All rows are equal in the {self.name}, so none comes later.")
        return np.unique([changes[np.abs(changes - place).argmin()] for place in wanted])
