from typing import Annotated, Any

import mlcore


@mlcore.traits(thread_safe=True)
def polynomial(
    context: mlcore.Context,
    degree: Annotated[int, mlcore.Parameter("the highest power", minimum=1, maximum=50)] = 2,
) -> Any:
    """The columns with their powers and products, so that a linear model can draw curves."""
    from mlcore_builtin.transformers.polynomial import Polynomial

    origins = list(enumerate(context.schema.origins))
    indicators = {i: origin.column for i, origin in origins if origin.role in ("category", "gap")}
    scaled = [i for i, origin in origins if (origin.shift, origin.scale) != (0, 1)]
    return Polynomial(degree, indicators, scaled)
