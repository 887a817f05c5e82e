"""The few lines that tell how a table was read, each naming the option that overrides it."""

from collections.abc import Mapping, Sequence
from unicodedata import normalize

import numpy as np

from mlcore.dataset import Dataset, Schema
from mlcore.errors import listing
from mlcore.tables.table import Table

_MOST_NAMES = 12


def describe(
    parts: Sequence[Table], data: Dataset, left_out: Mapping[str, str], unlabelled: int
) -> tuple[str, ...]:
    schema = data.schema
    lines = [
        f"{part.source}: {len(part):,} rows, {len(part.columns):,} columns"
        + f" ({' '.join(part.reading)})" * bool(part.reading)
        for part in parts
    ]
    held = f"{len(schema.classes):,} classes" if schema.classes else "numbers"
    lines.append(f"Target: {schema.target}, {held} (target=, task=)")
    if schema.image_shape:
        lines.append("Pixels: {} x {} (image_shape=)".format(*schema.image_shape))
    elif numbers := [name for name in schema.columns if name not in schema.categories]:
        lines.append(f"Numbers: {listing(numbers, _MOST_NAMES)} (categorical=, drop=)")
    if schema.categories:
        lines.append(f"Categories: {listing(schema.categories, _MOST_NAMES)}")
    if left_out:
        reasons = [f"{name} is {reason}" for name, reason in left_out.items()]
        is_guess = set(left_out.values()) != {"dropped"}
        lines.append(f"Left out: {listing(reasons)}{' (keep=)' * is_guess}")
    if data.has_gaps:
        counts = zip(schema.columns, np.isnan(data.X).sum(axis=0), strict=True)
        gaps = [f"{count:,} in {name}" for name, count in counts if count]
        lines.append(f"Gaps, filled from training rows: {listing(gaps, _MOST_NAMES)} (missing=)")
    if unlabelled:
        lines.append(f"Rows left out for having no target: {unlabelled:,} (missing=)")
    if copies := sum(map(len, parts)) - unlabelled - len(data):
        lines.append(f"Rows left out as duplicates: {copies:,} (deduplicate=)")
    return tuple(lines)


def near_duplicate_spellings(schema: Schema) -> tuple[str, ...]:
    """Notes on values such as Male and male, which stay apart but are probably one."""
    notes = []
    for name, values in {schema.target: schema.classes, **schema.categories}.items():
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
