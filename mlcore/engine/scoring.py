"""Fill in a `Result` from predictions."""

from typing import Any

import numpy as np

from mlcore import metrics
from mlcore.dataset import Dataset
from mlcore.engine.folds import Folds
from mlcore.engine.predicting import Predicted
from mlcore.predictions import Predictions
from mlcore.result import Result


def describe_data(data: Dataset) -> dict[str, Any]:
    schema = data.schema
    return {
        "rows": len(data),
        "columns": list(schema.columns),
        "task": schema.task,
        "classes": list(schema.classes),
        "target": schema.target,
        "image_shape": schema.image_shape and list(schema.image_shape),
        "fingerprint": data.fingerprint,
        "decisions": list(data.decisions),
    }


def record_scores(result: Result, folds: Folds, predicted: Predicted) -> None:
    splitting = folds.splitting
    data, evaluation, schema = splitting.data, splitting.evaluation, splitting.data.schema
    positions, fold_numbers = splitting.scored
    actual, pooled = data.y[positions], predicted.pooled(folds)

    result.data["columns"] = list(schema.columns)
    result.evaluation = {
        "description": evaluation.description,
        "on_training_rows": evaluation.on_training_rows,
        "is_curve": evaluation.is_curve,
        "grouped": evaluation.grouped,
        "distinct_rows": int(np.count_nonzero(np.bincount(positions))),
        "fingerprint": splitting.fingerprint,
    }
    result.metrics = metrics.score(actual, pooled, schema)
    if schema.classes:
        result.confusion = metrics.confusion(actual, pooled, schema.classes)
        result.per_class = metrics.per_class(actual, pooled, schema.classes)
    if not evaluation.is_leave_one_out:
        result.folds = [
            {
                "train": len(split.train),
                "test": len(split.test),
                "scored": split.scored,
                "metrics": metrics.score(data.y[split.test], part, schema),
            }
            for split, part in zip(evaluation.splits, predicted.by_split, strict=True)
        ]
    result.learned, result.tuned = predicted.learned, predicted.tuned
    result.predictions = Predictions(
        data.rows[positions], fold_numbers, data.labels(actual), data.labels(pooled)
    )
