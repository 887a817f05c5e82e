import mlcore
from mlcore_builtin.evaluators._holdout import Shuffle, Stratify, TestSize, split_once
from mlcore_builtin.evaluators._splitting import with_splits
from mlcore_builtin.groups import GroupsOption


def swap(
    data: mlcore.Dataset,
    context: mlcore.Context,
    test_size: TestSize = None,
    shuffle: Shuffle = True,
    stratify: Stratify = False,
    groups: GroupsOption = None,
) -> mlcore.Evaluation:
    """The holdout, then again with its two sides exchanged."""
    once = split_once(data, context, test_size, shuffle, stratify, groups)
    (split,) = once.splits
    sizes = f"{len(split.train):,} and {len(split.test):,} rows"
    return with_splits(
        once,
        [split, mlcore.Split(split.test, split.train)],
        description=f"{sizes} ({once.description}), each tested on the other",
        is_swap=True,
    )
