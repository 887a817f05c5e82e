import mlcore
from mlcore_builtin.evaluators._splitting import Shuffle, Stratify, TestSize, split_once


def holdout(
    data: mlcore.Dataset,
    context: mlcore.Context,
    test_size: TestSize = None,
    shuffle: Shuffle = True,
    stratify: Stratify = False,
) -> mlcore.Evaluation:
    """Train on one side of a split and score on the other."""
    split, how = split_once(data, context, test_size, shuffle, stratify)
    sizes = f"{len(split.train):,} training and {len(split.test):,} test rows"
    return mlcore.Evaluation([split], f"{sizes} ({how})")
