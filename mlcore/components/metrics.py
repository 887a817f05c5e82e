"""The registered metrics, set up for a dataset."""

from collections.abc import Sequence
from typing import Any, get_args

from mlcore.components.declaration import Component
from mlcore.components.registry import Registry
from mlcore.errors import InputError
from mlcore.scoring.metrics import Metric, Needs


def metrics_for(
    registry: Registry,
    classes: Sequence[str],
    positive: str | None,
    rank_by: str,
    over_time: bool = False,
) -> dict[str, Metric]:
    """Those that suit a target with these classes, or with none a target of numbers, by name."""
    position = classes.index(positive) if positive in classes else 1
    return {
        component.name: Metric(
            component.name,
            component.factory,
            needs(component),
            (traits := component.traits).lower_is_better,
            traits.bounds,
            over_time if traits.per_fold == "over_time" else bool(traits.per_fold),
            traits.by_row,
            traits.sample_size,
            len(classes),
            position if "positive" in component.arguments else None,
            ranks=component.name == rank_by,
        )
        for component in registry.as_announced("metric")
        if not why_unsuitable(component, len(classes))
    }


def needs(metric: Component) -> Needs:
    """What the second parameter's name asks for."""
    second: Any = [*metric.arguments, None, None][1]
    if second not in get_args(Needs):
        raise InputError(
            f"The metric {metric.name} of {metric.provider} must take the actual values, and then "
            "a parameter named predicted, class_scores or probabilities."
        )
    asked: Needs = second
    return asked


def why_unsuitable(metric: Component, classes: int) -> str | None:
    if classes and "classification" not in metric.traits.tasks:
        return "a target of numbers"
    if "positive" in metric.arguments and classes != 2:
        return "a target of two classes"
    if not classes and ("regression" not in metric.traits.tasks or needs(metric) != "predicted"):
        return "a target of classes"
    return None
