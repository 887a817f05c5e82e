from typing import Annotated, Any

import mlcore


def sklearn(
    estimator: Annotated[
        str, mlcore.Parameter("a class, such as RobustScaler or umap.UMAP", names_class=True)
    ],
    params: Annotated[dict[str, Any], "its arguments, as in params.n_components=2"] = {},  # noqa: B006
) -> Any:
    """Any installed transformer that follows scikit-learn's conventions."""
    from mlcore_builtin.estimators.installed import build_transformer

    return build_transformer(estimator, params)
