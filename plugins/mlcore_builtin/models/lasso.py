from typing import Annotated, Any, Literal

import mlcore


@mlcore.traits(tasks=["regression"], scale_matters=True, thread_safe=True)
def lasso(
    alpha: Annotated[
        float | Literal["auto"],
        mlcore.Parameter(
            "the penalty; larger keeps fewer columns, and auto is 1% of the least that keeps none",
            minimum=0,
            one_pass=True,
        ),
    ] = "auto",
    scale_target: Annotated[
        bool, "alpha counts in the target's standard deviations, so one grid suits any target"
    ] = False,
) -> Any:
    """Least squares with a penalty that sets the weaker coefficients to zero."""
    from mlcore_builtin.estimators.linear.lasso import Lasso

    return Lasso(alpha, scale_target)
