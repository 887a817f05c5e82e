"""Which metric ranks and tunes an experiment."""

import numpy as np

from mlcore.components.metrics import metrics_for, why_unsuitable
from mlcore.components.registry import Registry
from mlcore.dataset import Dataset, describe_target
from mlcore.errors import InputError, suggest
from mlcore.scoring.metrics import Metric
from mlcore.scoring.prediction import MOST_CLASS_SCORES, keeps_class_scores
from mlcore.splits import Evaluation
from mlcore.storage.records import Config

_DOMINANT_SHARE = 0.8
_FAIR_TO_RARE_CLASSES = "balanced_accuracy"


def ranking_metric(
    config: Config, data: Dataset, evaluation: Evaluation, registry: Registry
) -> Metric:
    """Resolve `rank_by`, and refuse a metric that these rows and splits cannot give."""
    name, schema = config["rank_by"], data.schema
    if name == "auto":
        name = automatic(data, evaluation)[0]
    suitable = metrics_for(
        registry, schema.classes, schema.positive_class, name, evaluation.over_time
    )
    if name not in suitable:
        known = {metric.name: metric for metric in registry.as_announced("metric")}
        if name not in known:
            raise InputError(f"rank_by={name}: there is no such metric. {suggest(name, suitable)}")
        held = describe_target(schema)
        raise InputError(
            f"rank_by={name} needs {why_unsuitable(known[name], len(schema.classes))}, but "
            f"{schema.target} holds {held}. Choose from: {', '.join(suitable)}."
        )
    metric = suitable[name]
    if metric.needs != "predicted" and not keeps_class_scores(len(data), len(schema.classes)):
        raise InputError(
            f"rank_by={name} needs a score for each row and class, and the limit is "
            f"{MOST_CLASS_SCORES:,} of them. Choose another metric, or fewer rows with take=."
        )
    if metric.per_fold and schema.classes and not _some_fold_has_two_classes(data, evaluation):
        raise InputError(
            f"rank_by={name} compares the rows within a test fold, and no fold here holds two "
            f"classes. Use evaluator=kfold, or rank_by={_FAIR_TO_RARE_CLASSES}."
        )
    return metric


def threshold_metric(metric: Metric, data: Dataset, registry: Registry) -> Metric:
    """What `decision_threshold=auto` aims at: the ranking metric, if a threshold can change it."""
    if metric.needs == "predicted":
        return metric
    name, schema = _FAIR_TO_RARE_CLASSES, data.schema
    return metrics_for(registry, schema.classes, schema.positive_class, name)[name]


def automatic(data: Dataset, evaluation: Evaluation) -> tuple[str, str | None]:
    """The metric that `rank_by=auto` stands for, and the reason if it is not the usual one."""
    classes = data.schema.classes
    if not classes:
        return "r2", None
    shares = np.bincount(data.y) / len(data)
    if shares.max() < _DOMINANT_SHARE:
        return "accuracy", None
    can_rank = keeps_class_scores(len(data), len(classes)) and _some_fold_has_two_classes(
        data, evaluation
    )
    name = "roc_auc" if can_rank else _FAIR_TO_RARE_CLASSES
    return name, (
        f"Ranked by {name}, since always guessing {classes[shares.argmax()]} would have an "
        f"accuracy of {shares.max():.0%}. Choose another metric with rank_by=NAME."
    )


def _some_fold_has_two_classes(data: Dataset, evaluation: Evaluation) -> bool:
    if evaluation.is_leave_one_out:
        return False
    return any(np.ptp(data.y[split.test]) for split in evaluation.splits if split.scored)
