from collections.abc import Iterator, Sequence
from typing import Annotated, Any

import mlcore


@mlcore.traits(thread_safe=True)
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

    built, configs = [], []
    schema = context.schema
    for choice in _flatten(steps):
        step, config = context.with_schema(schema).build_resolved("features", choice)
        if isinstance(step, Profile) and context.schema.columns and not schema.image_shape:
            raise mlcore.InputError(
                f"features.steps: {choice['name']} needs images, but the steps before it "
                "put out a table. Move it ahead of them, or, if such a step does put out images, "
                "give its class keeps_image_shape = True."
            )
        built.append(step)
        configs.append(config)
        schema = schema_after(step, schema)
    return Chain(built, configs)


def _flatten(steps: Sequence[Any]) -> Iterator[Any]:
    """The steps, with those of any inner chain in its place."""
    if not steps:
        raise mlcore.InputError("features.steps is empty: name some, as in 'steps=[standard,pca]'.")
    for step in steps:
        yield from _flatten(step["steps"]) if step["name"] == "chain" else [step]
