"""Which rows belong together, such as the measurements of one subject."""

from dataclasses import dataclass
from typing import Annotated

import numpy as np

import mlcore

GroupsOption = Annotated[
    str | None, "a column whose rows of equal value stay together; a repeating id, or none"
]

_FEWEST_GROUPS = 5
# The start of an id is weaker evidence than a repeated one: it may be a year or a site.
_FEWEST_STEMS = 10
# What tells one subject's rows apart in 309_1, 309-left or 309b.
_REPLICATE = r"[\W_]+[^\W_]+$|(?<=\d)[A-Za-z]$"
# An id with a few gaps or slips of the pen is still meant to name each row.
_NEARLY_ALL = 0.9
_SHUFFLES = 199
_MOST_COMPARED_ROWS = 20_000


@dataclass(frozen=True, eq=False)
class Groups:
    column: str
    codes: mlcore.Array
    """Each row's group, as a whole number from 0."""
    is_by_stem: bool = False

    def __len__(self) -> int:
        return int(self.codes.max()) + 1

    def __str__(self) -> str:
        return f"the start of {self.column}" if self.is_by_stem else self.column


def find_groups(data: mlcore.Dataset, context: mlcore.Context, groups: str | None) -> Groups | None:
    """The groups that were asked for, or else those of an id that repeats."""
    if groups is None:
        found = repeated_id(data)
        if found:
            context.note(
                f"Rows that share {found} resemble each other, so each of these "
                f"{len(found):,} groups is kept on one side of a split. groups=none turns that off."
            )
        return found
    if groups == "none":
        return None
    found = _read(data, groups, is_named=True)
    if len(found) == len(data):
        context.note(
            f"groups={groups} groups nothing, since every row has a value of its own there. "
            "Name the column that holds the subject."
        )
    return found


def repeated_id(data: mlcore.Dataset) -> Groups | None:
    """The first id that repeats, and whose rows share their target more than chance would."""
    for name in data.ids:
        found = _read(data, name, is_named=False)
        # With no more groups than classes, the id may be just another spelling of the label.
        fewest = max(_FEWEST_GROUPS, len(data.schema.classes) + 1)
        if fewest <= len(found) < len(data) and share_their_target(data, found.codes):
            return found
    return None


def share_their_target(data: mlcore.Dataset, codes: mlcore.Array) -> bool:
    """Whether the target varies less within these groups than in any of many shuffles of it.

    Numbers count by their rank, so that a few large ones cannot hide the likeness of the rest.
    """
    random = np.random.default_rng(0)
    repeated = np.flatnonzero(np.bincount(codes)[codes] > 1)
    rows = random.permutation(repeated)[:_MOST_COMPARED_ROWS]
    _, groups, sizes = np.unique(codes[rows], return_inverse=True, return_counts=True)
    classes = len(data.schema.classes)
    y = data.y if classes else np.searchsorted(np.sort(data.y), data.y)

    def spread_within(values: mlcore.Array) -> float:
        if classes:
            cells, counts = np.unique(groups * classes + values, return_counts=True)
            return float(len(values) - np.sum(counts**2 / sizes[cells // classes]))
        return float(np.sum((values - (np.bincount(groups, values) / sizes)[groups]) ** 2))

    observed = spread_within(y[rows])
    shuffles = (random.choice(y, len(rows), replace=False) for _ in range(_SHUFFLES))
    return all(spread_within(shuffled) > observed for shuffled in shuffles)


def _read(data: mlcore.Dataset, column: str, is_named: bool) -> Groups:
    import pandas as pd

    name = data.column_name(column, "groups")
    values = pd.Series(data.column(name))
    if name not in data.ids and values.isna().any():
        row = data.rows[values.isna().argmax()]
        raise mlcore.InputError(f"groups={column}: row {row} has no value, so it has no group.")

    def codes(keys: pd.Series) -> mlcore.Array:
        # Rows without an id may be of one subject, so they stay together too.
        return np.asarray(pd.factorize(keys, sort=True, use_na_sentinel=False)[0])

    whole = Groups(name, codes(values))
    if values.dtype.kind == "O" and len(whole) > _NEARLY_ALL * values.count():
        stems = values.astype("string").str.replace(_REPLICATE, "", regex=True)
        by_stem = Groups(name, codes(stems), is_by_stem=True)
        # A named column in which nothing repeats can only be meant by its start.
        fewest = 2 if is_named and values.dropna().is_unique else _FEWEST_STEMS
        if fewest <= len(by_stem) <= _NEARLY_ALL * len(whole):
            return by_stem
    return whole
