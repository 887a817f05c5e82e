from typing import Annotated

import mlcore
from mlcore_builtin.evaluators._folds import split_in_folds
from mlcore_builtin.evaluators._splitting import FoldCount
from mlcore_builtin.groups import GroupsOption, find_groups


def kfold(
    data: mlcore.Dataset,
    context: mlcore.Context,
    folds: FoldCount = 5,
    repeats: Annotated[int, mlcore.Parameter("times to reshuffle", minimum=1, maximum=100)] = 1,
    groups: GroupsOption = None,
) -> mlcore.Evaluation:
    """Cross-validation in shuffled folds, stratified for classes."""
    return split_in_folds(data, context, folds, repeats, find_groups(data, context, groups))
