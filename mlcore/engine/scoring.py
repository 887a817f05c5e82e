"""Fill in a `Result` from predictions."""

import math

import numpy as np

from mlcore.components.metrics import metrics_for
from mlcore.dataset import Array, Dataset
from mlcore.engine.folds import Folds, Splitting
from mlcore.engine.outputs import ModelOutput
from mlcore.engine.rank_by import automatic
from mlcore.errors import describe_error
from mlcore.scoring.confusion import confusion, per_class
from mlcore.scoring.intervals import interval
from mlcore.scoring.metrics import Metric
from mlcore.scoring.prediction import Prediction
from mlcore.scoring.scored_rows import ScoredRows, first_folds
from mlcore.storage.predictions import PredictionTable
from mlcore.storage.records import DataSummary
from mlcore.storage.result import Result

_STRETCHES = 10
"""Rows in time order count as about this many independent stretches."""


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


def record_scores(result: Result, folds: Folds, predicted: ModelOutput, ranking: Metric) -> None:
    splitting, registry = folds.splitting, folds.plan.context.registry
    data, evaluation, schema = splitting.data, splitting.evaluation, splitting.data.schema
    scored = _scored_rows(splitting, predicted.pooled(evaluation))
    prediction = scored.prediction

    ranking.require_input(prediction)
    if result.config["rank_by"] == "auto" and (reason := automatic(data, evaluation)[1]):
        result.data["decisions"].append(reason)
    result.config["rank_by"], result.lower_is_better = ranking.name, ranking.lower_is_better
    if ranking.needs == "class_scores" and prediction.class_scores is None:
        result.notes = [
            *result.notes,
            f"This model gives labels but no class scores, so its {ranking.name} is that of its "
            "labels.",
        ]

    result.data["columns"] = list(schema.columns)
    result.evaluation = {
        "description": evaluation.description,
        "on_training_rows": evaluation.on_training_rows,
        "is_curve": evaluation.is_curve,
        "is_swap": evaluation.is_swap,
        "grouped": evaluation.grouped,
        "dependence": evaluation.dependence,
        "distinct_rows": scored.distinct_rows,
        "fingerprint": splitting.fingerprint,
    }
    splits = [] if evaluation.is_leave_one_out else evaluation.splits
    result.folds = [
        {"train": len(split.train), "test": len(split.test), "scored": split.scored, "metrics": {}}
        for split in splits
    ]
    by_split = [
        ScoredRows(data.y[split.test], part, np.zeros_like(split.test), split.test)
        for split, part in zip(splits, predicted.by_split, strict=False)
    ]
    result.metrics, result.intervals = {}, {}
    for metric in metrics_for(
        registry, schema.classes, schema.positive_class, ranking.name, evaluation.over_time
    ).values():
        _record_metric(result, metric, scored, by_split)

    if schema.classes:
        result.confusion = confusion(scored.actual, prediction.values, schema.classes)
        result.per_class = per_class(scored.actual, prediction.values, schema.classes)
    result.learned, result.tuned = predicted.learned, predicted.tuned
    result.predictions = PredictionTable(
        scored.row,
        scored.fold,
        data.labels(scored.actual),
        data.labels(prediction.values),
        prediction.class_scores,
        prediction.class_scores is not None and prediction.are_probabilities,
        scored.group,
    )


def _record_metric(
    result: Result, metric: Metric, scored: ScoredRows, by_split: list[ScoredRows]
) -> None:
    """A metric that fails costs only its own value, unless it is the one that ranks."""
    has_interval = not result.evaluation["on_training_rows"]
    try:
        value = metric.score(scored)
        in_folds = [value] if len(by_split) == 1 else [metric.score(rows) for rows in by_split]
        ends = interval(metric, scored, value) if has_interval and value is not None else None
    except Exception as error:
        if metric.ranks:
            raise
        value, in_folds, ends = None, [None] * len(by_split), None
        result.notes = [*result.notes, f"The metric {metric.name} failed: {describe_error(error)}"]
    result.metrics[metric.name] = value
    for fold, own in zip(result.folds, in_folds, strict=True):
        fold["metrics"][metric.name] = own
    if ends and all(map(math.isfinite, ends)):
        result.intervals[metric.name] = list(ends)


def _scored_rows(splitting: Splitting, prediction: Prediction) -> ScoredRows:
    data, evaluation = splitting.data, splitting.evaluation
    positions, folds = splitting.scored
    group = None
    if evaluation.over_time:
        group = _stretches(folds)
    elif evaluation.groups is not None:
        group = evaluation.groups[positions]
    elif evaluation.grouped:
        group = first_folds(positions, folds)
    return ScoredRows(
        data.y[positions], prediction, folds, data.rows[positions], group, evaluation.over_time
    )


def _stretches(folds: Array) -> Array:
    """Cut each fold into stretches of consecutive rows, and give each row its stretch's number."""
    sizes = np.unique(folds, return_counts=True)[1]
    each = math.ceil(_STRETCHES / len(sizes))
    return np.concatenate([i * each + np.arange(n) * each // n for i, n in enumerate(sizes)])
