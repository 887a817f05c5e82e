"""A metric, a check and a report section. Each is one function."""

from collections.abc import Iterator

import numpy as np

import mlcore


@mlcore.traits(tasks=["regression"], lower_is_better=True, bounds=(0, np.inf))
def median_error(actual: mlcore.Array, predicted: mlcore.Array) -> float:
    """The median absolute error, which a few large errors cannot move."""
    return float(np.median(np.abs(actual - predicted)))


def sorted_target(data: mlcore.Dataset, evaluation: mlcore.Evaluation) -> Iterator[str]:
    """Warns when rows that are taken to be in time order are sorted by their target."""
    steps = np.diff(data.y)
    if evaluation.over_time and ((steps >= 0).all() or (steps <= 0).all()):
        yield (
            f"The rows are sorted by {data.schema.target}, so each block is tested on values that "
            "its model never saw. If that is not their order in time, use evaluator=kfold."
        )


def score_by_split(result: mlcore.Result) -> mlcore.Plot:
    sizes = [fold["train"] for fold in result.folds]
    scores = [fold["metrics"].get(result.headline) for fold in result.folds]
    return mlcore.Plot(
        "The score of each block, by how many rows came before it",
        "training rows",
        result.headline,
        lambda axes: axes.plot(sizes, scores, marker="o"),
    )
