from typing import Any

import mlcore


@mlcore.traits(thread_safe=True)
def minmax(context: mlcore.Context) -> Any:
    """Each column of numbers scaled so that its training values run from 0 to 1."""
    from mlcore_builtin.transformers.minmax import MinMax

    return MinMax(context.schema.unitless_positions())
