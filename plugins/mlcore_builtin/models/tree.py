from typing import Any

import mlcore
from mlcore_builtin.models._shared import ClassWeight, MaxDepth, MinSamplesLeaf, Params


@mlcore.traits(thread_safe=True)
def tree(
    context: mlcore.Context,
    max_depth: MaxDepth = None,
    min_samples_leaf: MinSamplesLeaf = 1,
    class_weight: ClassWeight = None,
    params: Params = {},  # noqa: B006
) -> Any:
    """One decision tree."""
    from mlcore_builtin.estimators.installed import build_with_params
    from mlcore_builtin.estimators.trees import DecisionTreeClassifier, DecisionTreeRegressor

    return build_with_params(
        DecisionTreeRegressor if context.schema.task == "regression" else DecisionTreeClassifier,
        params,
        context,
        max_depth=max_depth,
        min_samples_leaf=min_samples_leaf,
        class_weight=class_weight,
    )
