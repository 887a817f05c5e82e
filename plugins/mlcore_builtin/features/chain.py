from collections.abc import Sequence
from typing import Annotated, Any

import mlcore


def chain(
    context: mlcore.Context,
    steps: Annotated[
        Sequence[Any],
        mlcore.Parameter(
            "names, or mappings of name and parameters: [standard,{name:pca,n_components:2}]",
            names_component="features",
        ),
    ] = ("standard", "pca"),
) -> Any:
    """Several feature steps, applied in order."""
    from mlcore_builtin.transformers.chain import Chain, schema_after
    from mlcore_builtin.transformers.profiles import Profile

    if not steps:
        raise mlcore.InputError("features.steps is empty: name some, as in steps=[standard,pca].")
    built = []
    schema = context.schema
    for choice in steps:
        step = context.with_schema(schema).build("features", choice)
        if isinstance(step, Profile) and context.schema.columns and not schema.image_shape:
            raise mlcore.InputError(
                f"features.steps: {choice['name']} needs images, but the steps before it "
                "put out a table. Move it ahead of them."
            )
        built.append(step)
        schema = schema_after(step, schema)
    return Chain(built)
