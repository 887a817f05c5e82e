from typing import Annotated, Any

import mlcore
from mlcore_builtin.models._shared import count_categories


@mlcore.traits(tasks=["regression"], thread_safe=True)
def ols(
    context: mlcore.Context,
    fit_intercept: Annotated[bool, "false forces the fit through the origin"] = True,
) -> Any:
    """Ordinary least squares, accurate whatever the columns' scales."""
    from mlcore_builtin.estimators.ols import LeastSquares

    return LeastSquares(fit_intercept, count_categories(context.schema))
