"""Parameters that several models declare alike, and what the linear ones ask of a schema."""

from typing import Annotated, Any, Literal

import mlcore

ClassWeight = Annotated[
    Literal["balanced"] | None, "balanced makes every class count the same, however rare"
]
MaxDepth = Annotated[
    int | None,
    mlcore.Parameter("the most splits on the way to a leaf; null is no limit", minimum=1),
]
MinSamplesLeaf = Annotated[int, mlcore.Parameter("the fewest training rows in a leaf", minimum=1)]
Params = Annotated[dict[str, Any], "any other argument of scikit-learn's class, as params.NAME="]


def count_categories(schema: mlcore.Schema) -> int:
    """How many of the user's columns reach the model one-hot encoded."""
    return len({origin.column for origin in schema.origins if origin.role == "category"})
