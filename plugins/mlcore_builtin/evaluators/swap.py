import mlcore
from mlcore_builtin.evaluators._splitting import Shuffle, Stratify, TestSize, split_once


def swap(
    data: mlcore.Dataset,
    context: mlcore.Context,
    test_size: TestSize = None,
    shuffle: Shuffle = True,
    stratify: Stratify = False,
) -> mlcore.Evaluation:
    """The holdout, then again with its two sides exchanged."""
    split, how = split_once(data, context, test_size, shuffle, stratify)
    sizes = f"{len(split.train):,} and {len(split.test):,} rows"
    back = mlcore.Split(split.test, split.train)
    description = f"{sizes} ({how}), each tested on the other"
    return mlcore.Evaluation([split, back], description, is_swap=True)
