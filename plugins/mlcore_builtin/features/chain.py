from collections.abc import Iterator, Sequence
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

    built = []
    schema = context.schema
    for choice in _flatten(steps):
        step = context.with_schema(schema).build("features", choice)
        if isinstance(step, Profile) and context.schema.columns and not schema.image_shape:
            raise mlcore.InputError(
                f"features.steps: {choice['name']} needs images, but the steps before it "
                "put out a table. Move it ahead of them."
            )
        built.append(step)
        schema = schema_after(step, schema)
    return Chain(built)


def _flatten(steps: Sequence[Any]) -> Iterator[Any]:
    """The steps, with those of any inner chain in its place."""
    if not steps:
        raise mlcore.InputError("features.steps is empty: name some, as in steps=[standard,pca].")
    for step in steps:
        yield from _flatten(step["steps"]) if step["name"] == "chain" else [step]
