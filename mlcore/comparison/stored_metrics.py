"""The metrics of a stored run, as far as the installed plugins know them."""

import os
from functools import lru_cache

import numpy as np

from mlcore.components.discovery import load_plugins
from mlcore.components.metrics import metrics_for
from mlcore.components.registry import Registry
from mlcore.dataset import Array
from mlcore.scoring.intervals import Interval, interval
from mlcore.scoring.metrics import Metric
from mlcore.scoring.prediction import Prediction
from mlcore.scoring.scored_rows import ScoredRows, first_folds
from mlcore.storage.result import Result
from mlcore.storage.scored import borrow_predictions


def metrics_of(result: Result) -> dict[str, Metric]:
    data, over_time = result.data, result.evaluation["dependence"] == "time"
    return metrics_for(_registry(), data["classes"], data["positive"], result.headline, over_time)


def scored_rows(result: Result) -> ScoredRows:
    made, dependence = borrow_predictions(result), result.evaluation["dependence"]
    positions = {label: position for position, label in enumerate(result.data["classes"])}

    def coded(labels: Array) -> Array:
        return np.fromiter(map(positions.__getitem__, labels), np.intp) if positions else labels

    group = made.group
    if group is None and dependence != "none":
        group = first_folds(made.row, made.fold)
    prediction = Prediction(coded(made.predicted), made.class_scores, made.are_probabilities)
    return ScoredRows(
        coded(made.actual), prediction, made.fold, made.row, group, dependence == "time"
    )


def intervals(result: Result) -> dict[str, Interval]:
    """`(low, high)` by metric. Format 1 stored none, so they are worked out again."""
    if result.intervals or result.error or result.evaluation["on_training_rows"]:
        return {name: (low, high) for name, (low, high) in result.intervals.items()}
    scored = scored_rows(result)
    return {
        name: ends
        for name, metric in metrics_of(result).items()
        if (value := result.metrics.get(name)) is not None
        and (ends := interval(metric, scored, value))
    }


def main_metrics(result: Result) -> list[str]:
    """The few metrics that matter for this data, with the ranking one first."""
    sizes = np.array([figures["support"] for figures in result.per_class])
    hidden = {result.headline}
    for metric in _registry().as_announced("metric"):
        shown = metric.traits.shown
        if callable(shown):
            shown = not sizes.size or shown(sizes / sizes.sum())
        if not shown:
            hidden.add(metric.name)
    defined = (name for name, value in result.metrics.items() if value is not None)
    return [result.headline, *(name for name in defined if name not in hidden)]


def _registry() -> Registry:
    return _load(os.environ.get("MLCORE_PLUGINS"))


@lru_cache(maxsize=1)
def _load(plugin_files: str | None) -> Registry:
    """A table asks for each of its cells, so plugins are loaded once for each list of files."""
    return load_plugins().registry
