from typing import Annotated, Any, Literal

import mlcore


@mlcore.traits(scale_matters=True)
def svm(
    context: mlcore.Context,
    kernel: Annotated[
        Literal["linear", "rbf", "poly", "sigmoid"], "how two rows are compared"
    ] = "linear",
    C: Annotated[
        float,
        mlcore.Parameter("the cost of a training error; larger fits closer", above=0, maximum=1e30),
    ] = 1.0,
    gamma: Annotated[
        float | Literal["scale", "auto"],
        mlcore.Parameter(
            "factor inside the rbf, poly and sigmoid kernels; "
            "scale is 1 / (columns * variance), auto is 1 / columns",
            above=0,
        ),
    ] = "scale",
    degree: Annotated[int, mlcore.Parameter("power of the poly kernel", minimum=1)] = 3,
    coef0: Annotated[float, "constant inside the poly and sigmoid kernels"] = 0.0,
    epsilon: Annotated[
        float, mlcore.Parameter("for numbers, the largest error that costs nothing", minimum=0)
    ] = 0.1,
) -> Any:
    """Support vector machine: the widest margin between classes, or a tube around numbers."""
    from mlcore_builtin.estimators.svm import SupportVectorClassifier, SupportVectorRegressor

    shared: dict[str, Any] = {
        "kernel": kernel,
        "C": C,
        "gamma": gamma,
        "degree": degree,
        "coef0": coef0,
        "columns": context.schema.columns,
    }
    if context.schema.task == "regression":
        return SupportVectorRegressor(epsilon=epsilon, **shared)
    return SupportVectorClassifier(labels=context.schema.classes, **shared)
