from typing import Any

import mlcore


def baseline(context: mlcore.Context) -> Any:
    """Always the most frequent class, or the mean: the score to beat."""
    from sklearn.dummy import DummyClassifier, DummyRegressor

    if context.schema.task == "regression":
        return DummyRegressor()
    return DummyClassifier(strategy="most_frequent")
