from typing import Annotated, Any, Literal

import mlcore


@mlcore.traits(scale_matters=True, thread_safe=True, most_rows=10_000)
def svm(
    context: mlcore.Context,
    kernel: Annotated[
        Literal["linear", "rbf", "poly", "sigmoid"], "how two rows are compared"
    ] = "linear",
    C: Annotated[
        float,
        mlcore.Parameter(
            "the cost of a training error; larger fits closer", above=0, maximum=1e30, one_pass=True
        ),
    ] = 1.0,
    gamma: Annotated[
        float | Literal["scale", "auto"],
        mlcore.Parameter(
            "factor inside the rbf, poly and sigmoid kernels; "
            "scale is 1 / (columns * variance), auto is 1 / columns",
            above=0,
            one_pass=True,
        ),
    ] = "scale",
    degree: Annotated[
        int, mlcore.Parameter("power of the poly kernel", minimum=1, maximum=100)
    ] = 3,
    coef0: Annotated[float, "constant inside the poly and sigmoid kernels"] = 0.0,
    epsilon: Annotated[
        float, mlcore.Parameter("for numbers, the largest error that costs nothing", minimum=0)
    ] = 0.1,
    class_weight: Annotated[
        Literal["balanced"] | None, "balanced makes errors on a rare class cost more"
    ] = None,
    scale_target: Annotated[
        bool | Literal["auto"],
        "for numbers, C and epsilon count in the target's standard deviations; "
        "auto does so where the columns differ in unit",
    ] = "auto",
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
    if regression:
        if class_weight:
            context.note("class_weight has no effect on a target of numbers; it is for classes.")
        if scale_target == "auto":
            # Only an experiment says that scale matters, so a model built alone equals SVR.
            scale_target = context.scale_matters and context.schema.mixed_units
        return SupportVectorRegressor(kernel, C, gamma, degree, coef0, epsilon, scale_target)
    for name, is_set in {"epsilon": epsilon != 0.1, "scale_target": scale_target is True}.items():
        if is_set:
            context.note(f"{name} has no effect on classes; it is for a target of numbers.")
    return SupportVectorClassifier(kernel, C, gamma, degree, coef0, class_weight)
