from collections.abc import Sequence
from typing import Annotated

import numpy as np

import mlcore
from mlcore_builtin.evaluators._folds import split_in_folds
from mlcore_builtin.evaluators._holdout import in_own_parts
from mlcore_builtin.evaluators._splitting import FoldCount, refuse_too_many_splits, with_splits
from mlcore_builtin.groups import GroupsOption, find_groups


def curve(
    data: mlcore.Dataset,
    context: mlcore.Context,
    sizes: Annotated[
        Sequence[int | float], mlcore.Parameter("training rows, or fractions of them", above=0)
    ] = (0.1, 0.25, 0.5, 0.75, 1.0),
    folds: FoldCount = 5,
    groups: GroupsOption = None,
) -> mlcore.Evaluation:
    """A learning curve: the score against training size, on the dataset's own parts or in folds."""
    if data.has_parts and groups in (None, "none"):
        base = in_own_parts(data, context, groups)
    else:
        base = split_in_folds(data, context, folds, 1, find_groups(data, context, groups))
    counts = _row_counts(sizes, min(len(split.train) for split in base.splits))
    refuse_too_many_splits(len(counts) * len(base.splits), data, "Give fewer sizes or folds.")
    random = np.random.RandomState(context.seed)
    # Each size is a prefix of one order, so that a larger size only adds rows.
    orders = [random.permutation(split.train) for split in base.splits]
    if data.schema.classes:
        orders = [order[mlcore.stratified_order(data.y[order])] for order in orders]
    splits = [
        mlcore.Split(np.sort(order[:count]), split.test, scored=count == counts[-1])
        for count in counts
        for order, split in zip(orders, base.splits, strict=True)
    ]
    description = f"{len(counts)} training sizes on {base.description}; the largest is the headline"
    return with_splits(base, splits, description=description, is_curve=True)


def _row_counts(sizes: Sequence[float], available: int) -> list[int]:
    counts = {size if isinstance(size, int) else max(1, round(size * available)) for size in sizes}
    if not counts or max(counts) > available:
        raise mlcore.InputError(
            f"sizes={list(sizes)}: give fractions up to 1.0, or row counts up to {available:,}."
        )
    return sorted(counts)
