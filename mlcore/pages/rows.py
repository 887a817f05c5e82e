"""A dataset's rows as people see them: cells as text, and pixels as images."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from mlcore.dataset import Array, Dataset
from mlcore.pages.blocks import Table, portion
from mlcore.pages.widths import unwrapped_widths

_MOST_CHARACTERS = 30
_LINE = 115
_SHADES = np.array([" ", ".", "*", "#"])


def cell_value(data: Dataset, position: int, column: int) -> float | str | None:
    """A number, a category's name, a date or a text; None for a gap."""
    value: float = data.X[position, column].item()
    name = data.schema.columns[column]
    if value != value:
        return None
    if name in data.schema.dates:
        return date_text(value)
    categories = data.schema.categories.get(name)
    return categories[int(value)] if categories else value


def shown_cell(data: Dataset, position: int, column: int) -> str:
    """A cell for a table of rows, where a long text is cut to its beginning."""
    text = " ".join(cell_text(cell_value(data, position, column)).split())
    most = _LINE // 2 if len(data.schema.columns) < 3 else _MOST_CHARACTERS
    return text if len(text) <= most else f"{text[: most - 1]}…"


def with_values(table: Table, data: Dataset, positions: Array, names: Sequence[str]) -> Table:
    """A table of the rows at `positions`, with as many of the named columns as a line holds."""
    headers, rows = list(table.headers), [list(row) for row in table.rows]
    used = sum(unwrapped_widths(table))
    for name in names:
        cells = [shown_cell(data, at, data.schema.columns.index(name)) for at in positions]
        used += max(map(len, [name, *cells])) + 2
        if used > _LINE and len(headers) > len(table.headers):
            break
        headers.append(name)
        for row, cell in zip(rows, cells, strict=True):
            row.append(cell)
    some = portion(len(headers) - len(table.headers), len(data.schema.columns), "columns")
    return replace(table, caption=table.caption + some, headers=headers, rows=rows)


def date_text(days: float) -> str:
    """From days since the start of 1970; midnight is left out."""
    moment = np.datetime64(round(days * 86_400), "s")
    return str(moment).replace("T", " ").removesuffix(":00").removesuffix(" 00:00")


def cell_text(value: float | str | None) -> str:
    if isinstance(value, float):
        return significant(value, 6)
    return "" if value is None else str(value)


def significant(value: float, digits: int) -> str:
    """With that many digits; a price is written out in full, where `g` would use an exponent."""
    if 10_000 <= abs(value) < 1e15:
        return f"{value:,.{max(digits, len(str(round(abs(value)))))}g}"
    return f"{value:z.{digits}g}"


@dataclass(frozen=True, eq=False)
class Images:
    """The rows of an image dataset, and the values that stand for black and white."""

    data: Dataset
    shape: tuple[int, int]
    black: float
    span: float

    @classmethod
    def of(cls, data: Dataset) -> Self | None:
        shape, scale = data.schema.image_shape, data.schema.image_scale
        if not shape:
            return None
        if scale:
            return cls(data, shape, 0, scale)
        low, high = float(np.nanmin(data.X)), float(np.nanmax(data.X))
        return cls(data, shape, low, (high - low) or 1)

    @property
    def middle(self) -> float:
        return self.black + self.span / 2

    def shades(self, pixels: Array) -> Array:
        """Flat pixels as an image of values from 0 to 1; a gap is black."""
        relative = (pixels.astype(np.float64) - self.black) / self.span
        return np.nan_to_num(relative).reshape(self.shape)

    def __getitem__(self, position: int) -> Array:
        return self.shades(self.data.X[position])

    def as_text(self, position: int) -> list[str]:
        """A character for each quarter of the scale: for bytes, from 0, 64, 128 and 192 up."""
        quarters = (self[position] * len(_SHADES)).astype(np.intp).clip(0, len(_SHADES) - 1)
        return ["".join(line) for line in _SHADES[quarters]]
