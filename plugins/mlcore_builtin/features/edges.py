from typing import Any

import mlcore
from mlcore_builtin.features._images import InkThreshold, image_shape


@mlcore.traits(thread_safe=True)
def edges(context: mlcore.Context, threshold: InkThreshold = 0.0) -> Any:
    """The distance to the first inked pixel from the left, right, top and bottom."""
    from mlcore_builtin.transformers.profiles import EdgeDistances

    return EdgeDistances(threshold, image_shape(context.schema, "edges"))
