from itertools import pairwise
from typing import Annotated

import numpy as np

import mlcore
from mlcore_builtin.evaluators._splitting import (
    FoldCount,
    note_merged_parts,
    refuse_too_many_splits,
)
from mlcore_builtin.evaluators._time import Timeline, TimeOption


def rolling(
    data: mlcore.Dataset,
    context: mlcore.Context,
    folds: FoldCount = 5,
    time: TimeOption = None,
    gap: Annotated[int, mlcore.Parameter("rows left out before each test block", minimum=0)] = 0,
) -> mlcore.Evaluation:
    """Consecutive test blocks in time, each predicted from earlier rows only."""
    note_merged_parts(data, context)
    refuse_too_many_splits(folds, data, "Lower folds.")
    timeline, block = Timeline.of(data, time), len(data) // (folds + 1)
    if not block:
        raise mlcore.InputError(f"folds={folds} needs more than the {len(data):,} rows; lower it.")
    starts = timeline.cuts(len(data) - block * np.arange(folds, 0, -1))
    if gap >= starts[0]:
        raise mlcore.InputError(
            f"gap={gap} leaves none of the {starts[0]:,} rows before the first test block to "
            "train on. Lower gap or folds."
        )
    splits = [
        mlcore.Split(timeline.rows[: start - gap], timeline.rows[start:end])
        for start, end in pairwise([*starts, len(data)])
    ]
    description = (
        f"{len(splits)} consecutive blocks in {timeline.name}, each trained on earlier rows"
    )
    # The first split has the fewest rows to split again, and they must outlast the gap too.
    most = len(splits[0].train) // (gap + 1) - 1
    inner = {"name": "rolling", "time": time, "folds": max(min(folds, most), 2)}
    return mlcore.Evaluation(splits, description, over_time=True, inner=inner)
