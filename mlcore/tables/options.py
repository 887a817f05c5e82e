"""The overrides of each decision about a table. None leaves the decision to the reader.

They are declared here alone: `dataset=table`, data from Python and `predict` all take them from
these classes.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Annotated, Literal

from mlcore.dataset import Task
from mlcore.parameters.parameter import Parameter


@dataclass(frozen=True)
class FileOptions:
    """How a file becomes cells."""

    header: Annotated[bool | None, "whether the first row names the columns"] = None
    names: Annotated[Sequence[str] | None, "column names for a file without a header"] = None
    sep: Annotated[str | None, "the separator: one character, tab or space"] = None
    quote: Annotated[Literal["double", "single", "none"] | None, "the quotes around cells"] = None
    decimal: Annotated[Literal[".", ","] | None, "the decimal mark"] = None
    encoding: Annotated[str | None, "the text encoding, such as cp1250"] = None
    skip: Annotated[int | None, Parameter("rows above the table", minimum=0)] = None
    drop_rows: Annotated[
        Sequence[int] | None, Parameter("rows to leave out, numbered as in messages", minimum=0)
    ] = None
    sheet: Annotated[str | None, "the sheet of a workbook; the largest visible one"] = None
    missing: Annotated[
        Sequence[str] | None, "more words that mark a gap, as word or column:word"
    ] = None
    day_first: Annotated[bool | None, "whether 03/04/2020 is in April"] = None


@dataclass(frozen=True)
class ColumnOptions:
    """How cells become a dataset. Columns are given by name or by position."""

    target: Annotated[str | int | None, "the column to predict, by name or position; the last"] = (
        None
    )
    task: Annotated[Task | None, "whether the target is classes or numbers"] = None
    inputs: Annotated[Sequence[str] | None, "the only columns to use"] = None
    drop: Annotated[Sequence[str] | None, "columns to leave out"] = None
    keep: Annotated[Sequence[str] | None, "columns to use although they look like ids"] = None
    categorical: Annotated[Sequence[str] | None, "columns to read as categories"] = None
    dates: Annotated[Sequence[str] | None, "more columns to read as dates; [] for none"] = None
    text: Annotated[Sequence[str] | None, "more columns to read as free text; [] for none"] = None
    units: Annotated[
        Sequence[str] | None, "more columns of numbers with a unit, as in 5 kg; [] for none"
    ] = None
    image_shape: Annotated[
        Sequence[int] | None, Parameter("height and width, if the inputs are pixels", minimum=1)
    ] = None
    deduplicate: Annotated[bool, "keep only the first of identical rows"] = False


def is_decided(chosen: Sequence[object] | None) -> bool:
    """A list adds to what the reader finds for itself; an empty one stops it looking."""
    return chosen is None or len(chosen) > 0
