"""Fill in a `Result` from predictions."""

import numpy as np

from mlcore.dataset import Dataset
from mlcore.engine.folds import Folds
from mlcore.engine.outputs import ModelOutput
from mlcore.scoring import metrics
from mlcore.storage.predictions import PredictionTable
from mlcore.storage.records import DataSummary
from mlcore.storage.result import Result


def describe_data(data: Dataset) -> DataSummary:
    schema = data.schema
    return {
        "rows": len(data),
        "columns": list(schema.columns),
        "task": schema.task,
        "classes": list(schema.classes),
        "target": schema.target,
        "positive": schema.positive_class,
        "image_shape": list(schema.image_shape) if schema.image_shape else None,
        "fingerprint": data.fingerprint,
        "decisions": list(data.decisions),
    }


def record_scores(result: Result, folds: Folds, predicted: ModelOutput) -> None:
    splitting = folds.splitting
    data, evaluation, schema = splitting.data, splitting.evaluation, splitting.data.schema
    positions, fold_numbers = splitting.scored
    actual, pooled = data.y[positions], predicted.pooled(evaluation).values

    result.data["columns"] = list(schema.columns)
    if result.config["rank_by"] == "auto":
        result.config["rank_by"] = "accuracy" if schema.classes else "r2"
    result.evaluation = {
        "description": evaluation.description,
        "on_training_rows": evaluation.on_training_rows,
        "is_curve": evaluation.is_curve,
        "is_swap": evaluation.is_swap,
        "grouped": evaluation.grouped,
        "dependence": evaluation.dependence,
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
                "metrics": metrics.score(data.y[split.test], part.values, schema),
            }
            for split, part in zip(evaluation.splits, predicted.by_split, strict=True)
        ]
    result.learned, result.tuned = predicted.learned, predicted.tuned
    result.predictions = PredictionTable(
        data.rows[positions], fold_numbers, data.labels(actual), data.labels(pooled)
    )
