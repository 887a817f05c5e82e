from typing import Annotated, Any, Literal

import mlcore


@mlcore.traits(
    scale_matters=True,
    thread_safe=True,
    most_rows=200_000,
    # A split may hold out half of the rows.
    fewest_rows=lambda values: 2 * values["k"],
)
def knn(
    context: mlcore.Context,
    k: Annotated[int, mlcore.Parameter("how many neighbours vote", minimum=1, one_pass=True)] = 5,
    metric: Annotated[Literal["euclidean", "manhattan"], "the distance between rows"] = "euclidean",
    weights: Annotated[
        Literal["uniform", "distance"],
        mlcore.Parameter("equal votes, or votes weighted by 1 / distance", one_pass=True),
    ] = "uniform",
    ties: Annotated[
        Literal["smallest", "nearest"],
        mlcore.Parameter(
            "a tied vote goes to the smallest label, or to the nearest neighbour's", one_pass=True
        ),
    ] = "smallest",
) -> Any:
    """The vote, or the mean, of the k nearest training rows."""
    from mlcore_builtin.estimators.knn import KNNClassifier, KNNRegressor

    if context.schema.task == "regression":
        return KNNRegressor(k, metric, weights)
    return KNNClassifier(k, metric, weights, ties)
