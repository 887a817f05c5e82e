"""What the feature steps for images ask of a dataset."""

from typing import Annotated, TypeAlias

import mlcore

InkThreshold: TypeAlias = Annotated[float, "a pixel counts when it is above this"]


def image_shape(schema: mlcore.Schema, step: str) -> tuple[int, int] | None:
    """The images' shape, or None when there is no dataset and the arrays must tell."""
    if schema.columns and not schema.image_shape:
        raise mlcore.InputError(
            f"features={step} needs images, but its input is a table of {len(schema.columns):,} "
            "columns. Use a dataset such as digits, or give a table its "
            "'image_shape=[HEIGHT,WIDTH]'."
        )
    return schema.image_shape
