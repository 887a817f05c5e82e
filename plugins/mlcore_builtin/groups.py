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
_REPLICATE_NUMBER = r"[\W_]+\d+$"
_SIGNIFICANCE = 0.01


@dataclass(frozen=True, eq=False)
class Groups:
    column: str
    codes: mlcore.Array
    """Each row's group, as a whole number from 0."""
    is_by_stem: bool = False

    def __len__(self) -> int:
        return int(self.codes.max()) + 1

    def among(self, rows: mlcore.Array) -> int:
        """How many groups these rows have."""
        return int(np.count_nonzero(np.bincount(self.codes[rows])))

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
    found = _read(data, groups)
    if len(found) == len(data):
        context.note(
            f"groups={groups} groups nothing, since every row has a value of its own there. "
            "Name the column that holds the subject."
        )
    return found


def repeated_id(data: mlcore.Dataset) -> Groups | None:
    """The first id that repeats, and whose rows share their target more than chance would."""
    for name in data.ids:
        found = _read(data, name)
        # With no more groups than classes, the id may be just another spelling of the label.
        fewest = max(_FEWEST_GROUPS, len(data.schema.classes) + 1)
        if fewest <= len(found) < len(data) and share_their_target(data, found.codes):
            return found
    return None


def share_their_target(data: mlcore.Dataset, codes: mlcore.Array) -> bool:
    """A one-way analysis of variance; for classes, of their indicators together."""
    from scipy.special import fdtrc

    y, sizes = data.y, np.bincount(codes)
    if not np.ptp(y):
        return False
    if classes := len(data.schema.classes):
        cells, counts = np.unique(codes * classes + y, return_counts=True)
        total = len(y) - np.sum(np.bincount(y) ** 2) / len(y)
        within = len(y) - np.sum(counts**2 / sizes[cells // classes])
    else:
        y = (y - y.mean()) / np.ptp(y)
        total = y @ y
        within = np.sum((y - (np.bincount(codes, y) / sizes)[codes]) ** 2)
    between_freedom, within_freedom = len(sizes) - 1, len(y) - len(sizes)
    ratio = (total - within) / between_freedom / max(within / within_freedom, 1e-300)
    return bool(fdtrc(between_freedom, within_freedom, ratio) < _SIGNIFICANCE)


def _read(data: mlcore.Dataset, column: str) -> Groups:
    import pandas as pd

    name = data.column_name(column, "groups")
    values = data.column(name)
    codes, distinct = pd.factorize(values, sort=True)
    if codes.min() < 0:
        if name not in data.ids:
            row = data.rows[codes.argmin()]
            raise mlcore.InputError(f"groups={column}: row {row} has no value, so it has no group.")
        # Rows without an id may be of one subject, so they stay together too.
        codes = np.where(codes < 0, len(distinct), codes)
    if len(distinct) == len(data) and values.dtype == object:
        # 309_1 and 309_2 are two measurements of subject 309.
        stems = pd.Series(values, dtype="string").str.replace(_REPLICATE_NUMBER, "", regex=True)
        by_stem = Groups(name, pd.factorize(stems, sort=True)[0], is_by_stem=True)
        if _FEWEST_STEMS <= len(by_stem) <= len(data) / 2:
            return by_stem
    return Groups(name, codes)
