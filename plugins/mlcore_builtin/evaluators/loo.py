import numpy as np

import mlcore
from mlcore_builtin.evaluators._splitting import note_merged_parts, refuse_too_many_splits, shuffled
from mlcore_builtin.groups import GroupsOption, find_groups


def loo(
    data: mlcore.Dataset, context: mlcore.Context, groups: GroupsOption = None
) -> mlcore.Evaluation:
    """Leave-one-out: predict each row, or each group of rows, from all the others."""
    note_merged_parts(data, context)
    found = find_groups(data, context, groups)
    if found is None:
        each_row = mlcore.Evaluation.leave_one_out(len(data))
        return shuffled(each_row.splits, each_row.description, None)
    refuse_too_many_splits(len(found), data, "evaluator=kfold keeps the groups together too.")
    masks = (found.codes == code for code in range(len(found)))
    splits = [mlcore.Split(np.flatnonzero(~mask), np.flatnonzero(mask)) for mask in masks]
    description = f"each of {len(found):,} groups left out in turn, grouped by {found}"
    return shuffled(splits, description, found)
