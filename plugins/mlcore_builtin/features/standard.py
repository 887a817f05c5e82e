from typing import Any

import mlcore


@mlcore.traits(thread_safe=True, default_scaler=True)
def standard(context: mlcore.Context) -> Any:
    """Each column of numbers less its training mean, over its training standard deviation."""
    from mlcore_builtin.transformers.standardizer import Standardizer

    return Standardizer(context.schema.unitless_positions())
