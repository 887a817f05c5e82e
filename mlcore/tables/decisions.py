"""The few lines that tell how a table was read, and a last one on how to change that."""

from __future__ import annotations

import re
from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING
from unicodedata import normalize

import numpy as np

from mlcore.dataset import Dataset, Schema, as_datetimes, describe_target
from mlcore.errors import listing

if TYPE_CHECKING:
    from mlcore.tables.inputs import Inputs
    from mlcore.tables.table import Table

_MOST_NAMES = 12
_ADVICE = "To change this: "
# Runs of the first stored format have these at the ends of their lines.
_HINTS = re.compile(r" \(\w+=(, \w+=)*\)$")


def describe(
    parts: Sequence[Table], data: Dataset, inputs: Inputs, unlabelled: int
) -> tuple[str, ...]:
    schema = data.schema
    lines = []
    for part in parts:
        reading = f" ({' '.join(part.reading)})" if part.reading else ""
        lines.append(f"{part.source}: {len(part):,} rows, {len(part.columns):,} columns{reading}")
    held = describe_target(schema)
    lines.append(f"Target: {schema.target}, {held}")
    if schema.image_shape:
        lines.append("Pixels: {} x {}".format(*schema.image_shape))
    else:
        titles = {"number": "Numbers", "category": "Categories", "date": "Dates", "text": "Text"}
        for kind, title in titles.items():
            if names := [name for name in schema.columns if schema.kind(name) == kind]:
                shown = (_with_detail(name, inputs) for name in names)
                lines.append(f"{title}: {listing(shown, _MOST_NAMES)}")
    if inputs.left_out:
        reasons = [f"{name} is {reason}" for name, reason in inputs.left_out.items()]
        lines.append(f"Left out: {listing(reasons, _MOST_NAMES)}")
    if data.has_gaps:
        counts = zip(schema.columns, np.isnan(data.X).sum(axis=0), strict=True)
        gaps = [f"{count:,} in {name}" for name, count in counts if count]
        lines.append(f"Gaps, filled from training rows: {listing(gaps, _MOST_NAMES)}")
    if dropped := parts[0].dropped_rows:
        lines.append(f"Rows left out as asked: {listing(dropped, _MOST_NAMES)}")
    if unlabelled:
        lines.append(f"Rows left out for having no target: {unlabelled:,}")
    if copies := sum(map(len, parts)) - unlabelled - len(data):
        lines.append(f"Rows left out as duplicates: {copies:,}")
    return (*lines, _advice(inputs, schema))


def without_advice(lines: Iterable[str]) -> list[str]:
    """The decisions alone, for a page, whose reader types no options."""
    return [_HINTS.sub("", line) for line in lines if not line.startswith(_ADVICE)]


def _with_detail(name: str, inputs: Inputs) -> str:
    if name in inputs.units:
        return f"{name} (in {inputs.units[name]})"
    if name not in inputs.dates or np.isnan(days := inputs.values[name]).all():
        return name
    first, last = as_datetimes(np.array([np.nanmin(days), np.nanmax(days)])).astype("M8[D]")
    order = {True: ", day first", False: ", month first", None: ""}[inputs.dates[name]]
    return f"{name} ({first} to {last}{order})"


def _advice(inputs: Inputs, schema: Schema) -> str:
    options = ["target=NAME predicts another column", "drop=NAME leaves one out"]
    if inputs.left_out:
        options.append("keep=NAME uses one that was left out")
    if not schema.image_shape:
        options.append("categorical=NAME, dates=NAME or text=NAME sets its kind")
    if not schema.classes or all(label.isdecimal() for label in schema.classes):
        other = "regression" if schema.classes else "classification"
        options.append(f"task={other} predicts {'numbers' if schema.classes else 'classes'}")
    return f"{_ADVICE}{'; '.join(options)}."


def near_duplicate_spellings(schema: Schema) -> tuple[str, ...]:
    """Notes on values such as Male and male, which stay apart but are probably one."""
    notes = []
    columns = {schema.target: schema.classes, **schema.without_texts().categories}
    for name, values in columns.items():
        first: dict[str, str] = {}
        # Single letters often differ by case on purpose.
        for value in (value for value in values if len(value) > 1):
            twin = first.setdefault(normalize("NFKC", value).casefold().rstrip("."), value)
            if twin != value:
                notes.append(
                    f"Column {name} has both {twin!r} and {value!r}, which count as different. "
                    "If they are the same, correct the file."
                )
                break
    return tuple(notes)
