from typing import Any

import mlcore


@mlcore.traits(thread_safe=True)
def baseline(context: mlcore.Context) -> Any:
    """Always the most frequent class, or the mean: the score to beat."""
    from mlcore_builtin.estimators.baseline import Mean, MostFrequentClass

    return Mean() if context.schema.task == "regression" else MostFrequentClass()
