from typing import Annotated, Any

import mlcore
from mlcore_builtin.models._shared import ClassWeight, Params, count_categories


@mlcore.traits(
    tasks=["classification"],
    scale_matters=True,
    # liblinear has one random generator for the whole process.
    thread_safe=lambda parameters: parameters["params"].get("solver") != "liblinear",
)
def logistic(
    context: mlcore.Context,
    C: Annotated[
        float | None,
        mlcore.Parameter(
            "one over the penalty; larger fits closer, and null is no penalty",
            above=0,
            one_pass=True,
        ),
    ] = 1.0,
    class_weight: ClassWeight = None,
    params: Params = {},  # noqa: B006
) -> Any:
    """Logistic regression: the odds of each class from a weighted sum of the columns."""
    from mlcore_builtin.estimators.installed import build_with_params
    from mlcore_builtin.estimators.linear.logistic import Logistic

    if params.keys() <= {"C", "class_weight"}:
        model = build_with_params(Logistic, params, context, C=C, class_weight=class_weight)
        return model.set_params(categories=count_categories(context.schema))

    from sklearn.linear_model import LogisticRegression

    return build_with_params(
        LogisticRegression,
        {"max_iter": 1000, **params},
        context,
        C=C or float("inf"),
        class_weight=class_weight,
    )
