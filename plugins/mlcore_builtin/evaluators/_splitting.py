"""What the evaluators share: a dataset's own parts, the limit on size, and the inner evaluator."""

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


def shuffled(groups: Groups | None, trained: int = 0, folds: int = 5) -> dict[str, Any]:
    """The fields of an `Evaluation` whose rows, or whole groups, were split at random.

    `trained` is the fewest groups that a split trains on, which limits the inner folds.
    """
    if groups is None:
        return {"inner": {"name": "kfold", "groups": "none", "folds": folds}}
    return {
        "inner": {"name": "kfold", "groups": groups.column, "folds": max(min(folds, trained), 2)},
        "hidden_columns": (groups.column,),
        "grouped": True,
        "groups": groups.codes,
    }
