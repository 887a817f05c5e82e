from typing import Annotated, Any

import mlcore


@mlcore.traits(tasks=["regression"], scale_matters=True, thread_safe=True)
def lasso(
    alpha: Annotated[
        float, mlcore.Parameter("the penalty; larger keeps fewer columns", minimum=0, one_pass=True)
    ] = 1.0,
) -> Any:
    """Least squares with a penalty that sets the weaker coefficients to zero."""
    from mlcore_builtin.estimators.linear.lasso import Lasso

    return Lasso(alpha)
