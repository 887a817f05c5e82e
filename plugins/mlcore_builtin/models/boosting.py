from typing import Annotated, Any

import mlcore
from mlcore_builtin.models._shared import ClassWeight, MaxDepth, MinSamplesLeaf, Params


@mlcore.traits(thread_safe=True)
def boosting(
    context: mlcore.Context,
    max_iter: Annotated[
        int, mlcore.Parameter("how many rounds add a tree", minimum=1, one_pass=True)
    ] = 100,
    learning_rate: Annotated[
        float, mlcore.Parameter("how much of each tree's correction is applied", above=0)
    ] = 0.1,
    max_depth: MaxDepth = None,
    min_samples_leaf: MinSamplesLeaf = 20,
    class_weight: ClassWeight = None,
    params: Params = {},  # noqa: B006
) -> Any:
    """Gradient-boosted trees, each of which corrects those before it."""
    from mlcore_builtin.estimators import ensembles
    from mlcore_builtin.estimators.installed import build_with_params

    schema = context.schema
    if schema.categories:
        coded = [name in schema.categories for name in schema.columns]
        params = {"categorical_features": coded, **params}
    return build_with_params(
        ensembles.HistGradientBoostingRegressor
        if schema.task == "regression"
        else ensembles.HistGradientBoostingClassifier,
        params,
        context,
        max_iter=max_iter,
        learning_rate=learning_rate,
        max_depth=max_depth,
        min_samples_leaf=min_samples_leaf,
        class_weight=class_weight,
    )
