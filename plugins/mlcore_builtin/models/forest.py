from typing import Annotated, Any

import mlcore
from mlcore_builtin.models._shared import ClassWeight, MaxDepth, MinSamplesLeaf, Params


@mlcore.traits(thread_safe=True, most_rows=100_000)
def forest(
    context: mlcore.Context,
    n_estimators: Annotated[
        int, mlcore.Parameter("how many trees vote", minimum=1, one_pass=True)
    ] = 100,
    max_depth: MaxDepth = None,
    min_samples_leaf: MinSamplesLeaf = 1,
    class_weight: ClassWeight = None,
    params: Params = {},  # noqa: B006
) -> Any:
    """A random forest: the average of many trees, each grown on a resample of the rows."""
    from mlcore_builtin.estimators.ensembles import RandomForestClassifier, RandomForestRegressor
    from mlcore_builtin.estimators.installed import build_with_params

    return build_with_params(
        RandomForestRegressor if context.schema.task == "regression" else RandomForestClassifier,
        params,
        context,
        n_estimators=n_estimators,
        max_depth=max_depth,
        min_samples_leaf=min_samples_leaf,
        class_weight=class_weight,
    )
