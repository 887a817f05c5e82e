"""The overrides of each decision about a table. None leaves the decision to the reader."""

from collections.abc import Sequence
from dataclasses import dataclass

from mlcore.dataset import Task


@dataclass(frozen=True)
class FileOptions:
    """How a file becomes cells."""

    header: bool | None = None
    sep: str | None = None
    decimal: str | None = None
    encoding: str | None = None
    skip: int | None = None
    sheet: str | None = None
    missing: Sequence[str] | None = None
    """More words that mark a gap, as `word` or `column:word`; empty means only empty cells."""


@dataclass(frozen=True)
class ColumnOptions:
    """How cells become a dataset. Columns are given by name or by position."""

    target: str | int | None = None
    task: Task | None = None
    drop: Sequence[str] = ()
    keep: Sequence[str] = ()
    categorical: Sequence[str] = ()
    image_shape: Sequence[int] | None = None
    deduplicate: bool = False
