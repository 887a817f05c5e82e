from typing import Annotated, Any

import mlcore


@mlcore.traits(thread_safe=True)
def kbest(
    context: mlcore.Context,
    n_columns: Annotated[int, mlcore.Parameter("how many to keep, at most", minimum=1)] = 10,
) -> Any:
    """The columns that, each taken alone, say most about the target of the training rows."""
    from mlcore_builtin.transformers.kbest import BestColumns

    return BestColumns(n_columns, context.schema.task, context.schema.columns)
