from typing import Any

import mlcore
from mlcore_builtin.features._images import InkThreshold, image_shape


@mlcore.traits(thread_safe=True)
def rowcol(context: mlcore.Context, threshold: InkThreshold = 0.0) -> Any:
    """The count of inked pixels in each row of an image, then in each column."""
    from mlcore_builtin.transformers.profiles import InkCounts

    return InkCounts(threshold, image_shape(context.schema, "rowcol"))
