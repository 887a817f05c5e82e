from typing import Any

import mlcore


@mlcore.traits(tasks=["classification"], thread_safe=True)
def stump(context: mlcore.Context) -> Any:
    """For each class, the one `feature > threshold` test with the best training accuracy."""
    from mlcore_builtin.estimators.stump import Stumps

    schema = context.schema
    return Stumps(schema.positive, schema.columns, schema.classes)
