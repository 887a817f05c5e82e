from typing import Annotated, Any

import mlcore


@mlcore.traits(tasks=["regression"], scale_matters=True, thread_safe=True)
def ridge(
    alpha: Annotated[
        float, mlcore.Parameter("the penalty; larger shrinks more", minimum=0, one_pass=True)
    ] = 1.0,
) -> Any:
    """Least squares with a penalty that shrinks every coefficient."""
    from mlcore_builtin.estimators.linear.ridge import Ridge

    return Ridge(alpha)
