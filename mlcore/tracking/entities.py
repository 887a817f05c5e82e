"""A run's config and scores as MLflow parameters and metrics."""

import re
from collections.abc import Iterator, Mapping
from typing import Any

from mlflow.entities import Metric, Param

from mlcore.config.settings import OPERATIONAL
from mlcore.parameters.spelling import flatten, spell
from mlcore.storage.result import Result

_MOST_CLASSES = 50
_LONGEST_KEY = 200
LONGEST_VALUE = 6000


def parameters(result: Result) -> list[Param]:
    config = {key: value for key, value in result.config.items() if key not in OPERATIONAL}
    flat = {key.removesuffix(".name"): value for key, value in flatten(config).items()}
    flat |= {f"data.{key}": result.data[key] for key in ("fingerprint", "rows") if result.data}
    return [Param(key, spell(value)[:LONGEST_VALUE]) for key, value in _with_safe_keys(flat)]


def metrics(result: Result, timestamp: int) -> list[Metric]:
    values = dict(result.metrics)
    if len(result.per_class) <= _MOST_CLASSES:
        values |= {f"recall.{c['label']}": c["recall"] for c in result.per_class if c["support"]}
    points = [(key, value, 0) for key, value in _with_safe_keys(values)]
    if len(result.folds) > 1:
        headline = result.headline
        scores = (fold["metrics"][headline] for fold in result.folds)
        points += [(f"fold.{headline}", score, step) for step, score in enumerate(scores)]
    return [Metric(key, value, timestamp, step) for key, value, step in points if value is not None]


def _with_safe_keys(values: Mapping[str, Any]) -> Iterator[tuple[str, Any]]:
    """One key with a character such as `<` or `=` makes MLflow reject the whole batch."""
    taken = set()
    for key, value in values.items():
        safe = re.sub(r"[^\w.\- ]", "_", key)[:_LONGEST_KEY]
        while safe in taken:
            safe += "_"
        taken.add(safe)
        yield safe, value
