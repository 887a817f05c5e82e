from dataclasses import replace

import numpy as np

import mlcore
from mlcore_builtin.evaluators._holdout import (
    Shuffle,
    Stratify,
    TestSize,
    count_test_rows,
    split_once,
)
from mlcore_builtin.evaluators._splitting import note_merged_parts
from mlcore_builtin.evaluators._time import Timeline, TimeOption
from mlcore_builtin.groups import GroupsOption


def holdout(
    data: mlcore.Dataset,
    context: mlcore.Context,
    test_size: TestSize = None,
    shuffle: Shuffle = True,
    stratify: Stratify = False,
    groups: GroupsOption = None,
    time: TimeOption = None,
) -> mlcore.Evaluation:
    """Train on one side of a split and score on the other."""
    if time is None:
        once = split_once(data, context, test_size, shuffle, stratify, groups)
    elif stratify or groups not in (None, "none"):
        other = "stratify=true" if stratify else f"groups={groups}"
        raise mlcore.InputError(f"time={time} and {other} each decide the test rows. Keep one.")
    else:
        note_merged_parts(data, context)
        once = _latest_held_out(Timeline.of(data, time), test_size, time)
    (split,) = once.splits
    sizes = f"{len(split.train):,} training and {len(split.test):,} test rows"
    return replace(once, description=f"{sizes} ({once.description})")


def _latest_held_out(timeline: Timeline, test_size: float | None, time: str) -> mlcore.Evaluation:
    rows = len(timeline.rows)
    (cut,) = timeline.cuts(np.array([rows - count_test_rows(test_size, rows)]))
    return mlcore.Evaluation(
        [mlcore.Split(timeline.rows[:cut], timeline.rows[cut:])],
        f"the last in the {timeline.name}",
        over_time=True,
        inner={"name": "rolling", "time": time},
    )
