from typing import Annotated, Any

import mlcore


@mlcore.traits(tasks=["regression"])
def ols(
    context: mlcore.Context,
    fit_intercept: Annotated[bool, "false forces the fit through the origin"] = True,
) -> Any:
    """Ordinary least squares, accurate whatever the columns' scales."""
    from mlcore_builtin.estimators.ols import LeastSquares

    return LeastSquares(fit_intercept, context.schema.columns)
