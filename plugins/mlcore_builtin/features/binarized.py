from typing import Annotated, Any

import mlcore


@mlcore.traits(thread_safe=True)
def binarized(
    context: mlcore.Context,
    threshold: Annotated[
        float | None, "by default half an image's scale, or each column's training median"
    ] = None,
) -> Any:
    """1 where a value is above the threshold, else 0."""
    from mlcore_builtin.transformers.binarizer import Binarizer

    schema = context.schema
    if threshold is not None:
        return Binarizer(threshold)
    if schema.image_scale:
        return Binarizer(schema.image_scale / 2)
    if schema.image_shape:
        return Binarizer("midrange")
    return Binarizer("median" if schema.columns else "auto")
