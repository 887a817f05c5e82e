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

    regression = context.schema.task == "regression"
    idle = {
        "gamma": gamma != "scale" and kernel == "linear",
        "degree": degree != 3 and kernel != "poly",
        "coef0": coef0 != 0 and kernel in ("linear", "rbf"),
    }
    for name in filter(idle.get, idle):
        context.note(f"{name} has no effect with kernel={kernel}; choose a kernel= that uses it.")
    if epsilon != 0.1 and not regression:
        context.note("epsilon has no effect on classes; it is for a target of numbers.")
    shared: dict[str, Any] = {
        "kernel": kernel,
        "C": C,
        "gamma": gamma,
        "degree": degree,
        "coef0": coef0,
        "columns": context.schema.columns,
    }
    if regression:
        return SupportVectorRegressor(epsilon=epsilon, **shared)
    return SupportVectorClassifier(labels=context.schema.classes, **shared)
