from collections.abc import Mapping
from typing import Annotated, Any

import mlcore

# Those of scikit-learn that penalise coefficients, measure distances or follow gradients. They are
# known by how their names start, since planning a run must not wait for scikit-learn's import.
_SENSITIVE_TO_SCALE = (
    *("ARDRegression", "BayesianRidge", "ElasticNet", "Lars", "Lasso", "LogisticRegression"),
    *("OrthogonalMatchingPursuit", "Ridge", "Huber", "Gamma", "Poisson", "Quantile", "Tweedie"),
    *("GaussianProcess", "KernelRidge", "LinearSV", "NuSV", "SVC", "SVR"),
    *("KNeighbors", "LabelPropagation", "LabelSpreading", "NearestCentroid", "RadiusNeighbors"),
    *("MLP", "PassiveAggressive", "Perceptron", "SGD"),
)


def _scale_matters(parameters: Mapping[str, Any]) -> bool:
    if parameters["scale_matters"] is not None:
        return bool(parameters["scale_matters"])
    return str(parameters["estimator"]).rpartition(".")[2].startswith(_SENSITIVE_TO_SCALE)


def _is_thread_safe(parameters: Mapping[str, Any]) -> bool:
    """scikit-learn's classes are, but libsvm and liblinear have one random generator a process."""
    module, _, name = parameters["estimator"].rpartition(".")
    shares_generator = "SV" in name or parameters["params"].get("solver") == "liblinear"
    return module.partition(".")[0] in ("", "sklearn") and not shares_generator


@mlcore.traits(scale_matters=_scale_matters, thread_safe=_is_thread_safe)
def sklearn(
    context: mlcore.Context,
    estimator: Annotated[
        str,
        mlcore.Parameter(
            "a class, such as GaussianNB or xgboost.XGBClassifier; RandomForest picks by task",
            names_class=True,
        ),
    ],
    params: Annotated[dict[str, Any], "its arguments, as in params.max_depth=3"] = {},  # noqa: B006
    scale_matters: Annotated[
        bool | None, "whether columns of mixed units are scaled; null decides by the class's name"
    ] = None,
) -> Any:
    """Any installed classifier or regressor that follows scikit-learn's conventions."""
    from mlcore_builtin.estimators.installed import build_estimator

    if estimator.endswith("SVR") and context.scale_matters and context.schema.mixed_units:
        context.note(
            f"{estimator} counts C and epsilon in the unit of {context.schema.target}, so its "
            "defaults suit only a target that varies by about 1. model=svm scales the target."
        )
    return build_estimator(estimator, params, context.schema)
