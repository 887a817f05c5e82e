from typing import Annotated, Any

import mlcore


@mlcore.traits(thread_safe=True, scale_matters=True)
def pca(
    n_components: Annotated[
        int | float,
        mlcore.Parameter("how many to keep, or as a fraction the share of variance", above=0),
    ] = 0.95,
) -> Any:
    """The principal components of the training rows."""
    from mlcore_builtin.transformers.pca import PrincipalComponents

    if isinstance(n_components, float) and n_components > 1:
        raise mlcore.InputError(
            f"features.n_components={n_components} is not valid: "
            "it must be a whole number, or a fraction up to 1.0."
        )
    return PrincipalComponents(n_components)
