"""A dataset's rows as people see them: cells as text, and pixels as images."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from mlcore.dataset import Array, Dataset

_SHADES = np.array([" ", ".", "*", "#"])


def cell_value(data: Dataset, position: int, column: int) -> float | str | None:
    """A number, a category's name, or None for a gap."""
    value: float = data.X[position, column].item()
    categories = data.schema.categories.get(data.schema.columns[column])
    if value != value:
        return None
    return categories[int(value)] if categories else value


def cell_text(value: float | str | None) -> str:
    if isinstance(value, float):
        return significant(value, 6)
    return "" if value is None else str(value)


def significant(value: float, digits: int) -> str:
    """With that many digits; a price is written out in full, where `g` would use an exponent."""
    if 10_000 <= abs(value) < 1e15:
        return f"{value:,.0f}"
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
