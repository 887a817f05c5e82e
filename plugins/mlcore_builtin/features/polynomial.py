from typing import Annotated, Any

import mlcore


@mlcore.traits(thread_safe=True)
def polynomial(
    context: mlcore.Context,
    degree: Annotated[int, mlcore.Parameter("the highest power", minimum=1, maximum=50)] = 2,
) -> Any:
    """The columns with their powers and products, so that a linear model can draw curves."""
    from mlcore_builtin.transformers.polynomial import Polynomial

    origins = enumerate(context.schema.origins)
    return Polynomial(degree, {i: o.column for i, o in origins if o.role in ("category", "gap")})
