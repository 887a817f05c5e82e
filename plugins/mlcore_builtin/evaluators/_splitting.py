"""What the evaluators share: a dataset's own parts, the limit on size, and the inner evaluator."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Annotated, Any

import numpy as np

import mlcore
from mlcore_builtin.groups import Groups

FoldCount = Annotated[int, mlcore.Parameter("number of folds", minimum=2, maximum=1000)]

_MOST_POSITIONS = 200_000_000
"""Each split lists every row, at eight bytes each."""


def own_parts(data: mlcore.Dataset) -> mlcore.Split:
    return mlcore.Split(np.flatnonzero(~data.is_test), np.flatnonzero(data.is_test))


def note_merged_parts(data: mlcore.Dataset, context: mlcore.Context) -> None:
    if data.has_parts:
        context.note("The dataset's own train and test parts were merged, then split anew.")


def refuse_too_many_splits(splits: int, data: mlcore.Dataset, fix: str) -> None:
    if splits * len(data) > _MOST_POSITIONS:
        raise mlcore.InputError(
            f"{splits:,} splits of {len(data):,} rows are too many: the limit for this many rows "
            f"is {_MOST_POSITIONS // len(data):,} splits. {fix}"
        )


def shuffled(
    splits: Sequence[mlcore.Split], description: str, groups: Groups | None, folds: int = 5
) -> mlcore.Evaluation:
    """The evaluation of rows, or of whole groups, that were split at random."""
    inner = {"name": "kfold", "groups": groups.column if groups else "none", "folds": folds}
    base = mlcore.Evaluation(splits, description, inner=inner)
    if groups:
        base = replace(base, hidden_columns=(groups.column,), grouped=True, groups=groups.codes)
    return with_splits(base, splits)


def with_splits(
    base: mlcore.Evaluation, splits: Sequence[mlcore.Split], **changes: Any
) -> mlcore.Evaluation:
    """`base` with other splits, and no more inner folds than their training rows allow."""
    inner = dict(base.inner or {})
    if "folds" in inner:
        # Those of leave-one-out are all of one size, and too many to go through.
        trained = [split.train for split in (splits[:1] if base.is_leave_one_out else splits)]
        units = trained if base.groups is None else [np.unique(base.groups[t]) for t in trained]
        inner["folds"] = max(min(inner["folds"], *map(len, units)), 2)
    return replace(base, splits=splits, inner=inner, **changes)
