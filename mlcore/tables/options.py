"""The overrides of each decision about a table. None leaves the decision to the reader."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, TypeAlias

from mlcore.dataset import Task

Missing: TypeAlias = Sequence[str] | Mapping[str, Any] | None


@dataclass(frozen=True)
class FileOptions:
    """How a file becomes cells."""

    header: bool | None = None
    sep: str | None = None
    decimal: str | None = None
    encoding: str | None = None
    skip: int | None = None
    sheet: str | None = None
    missing: Missing = None
    """The words that mark a gap: in every column, or as a mapping by column."""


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
