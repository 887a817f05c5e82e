from dataclasses import replace

import numpy as np

import mlcore
from mlcore_builtin.evaluators._splitting import own_parts, shuffled


def resub(data: mlcore.Dataset) -> mlcore.Evaluation:
    """Score on the training rows, which flatters any model."""
    rows = own_parts(data).train if data.has_parts else np.arange(len(data))
    description = f"scored on its own {len(rows):,} training rows, so the score is optimistic"
    return replace(shuffled([mlcore.Split(rows, rows)], description, None), on_training_rows=True)
