from typing import Annotated, Any

import mlcore


@mlcore.traits(scale_matters=lambda parameters: parameters["scale_matters"])
def sklearn(
    context: mlcore.Context,
    estimator: Annotated[
        str, "a class, such as GaussianNB or xgboost.XGBClassifier; RandomForest picks by task"
    ],
    params: Annotated[dict[str, Any], "its arguments, as in params.max_depth=3"] = {},  # noqa: B006
    scale_matters: Annotated[bool, "true lets features=auto scale columns of mixed units"] = False,
) -> Any:
    """Any installed classifier or regressor that follows scikit-learn's conventions."""
    from mlcore_builtin.estimators.installed import build_estimator

    return build_estimator(estimator, params, context.schema)
