import mlcore
from mlcore_builtin.evaluators._splitting import note_merged_parts


def loo(data: mlcore.Dataset, context: mlcore.Context) -> mlcore.Evaluation:
    """Leave-one-out: predict each row from all the others."""
    note_merged_parts(data, context)
    return mlcore.Evaluation.leave_one_out(len(data))
