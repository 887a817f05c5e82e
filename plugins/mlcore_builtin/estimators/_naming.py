"""How the models that describe themselves name columns, classes and numbers."""

from typing import Any

import mlcore

MOST_LINES = 20


def column_names(model: Any) -> tuple[str, ...]:
    """A fitted model's `columns`, else the names in its DataFrame, else x0, x1 and so on."""
    if len(model.columns) == model.n_features_in_:
        return tuple(model.columns)
    positions = (f"x{i}" for i in range(model.n_features_in_))
    return tuple(getattr(model, "feature_names_in_", positions))


def class_names(classes: mlcore.Array, labels: tuple[str, ...]) -> list[str]:
    """The text of each class: looked up in `labels` when classes are positions in it."""
    if are_positions(classes, labels):
        return [labels[position] for position in classes]
    is_float = classes.dtype.kind == "f"
    return [number(value) if is_float else str(value) for value in classes]


def are_positions(classes: mlcore.Array, labels: tuple[str, ...]) -> bool:
    return classes.dtype.kind in "iu" and 0 <= classes.min() <= classes.max() < len(labels)


def number(value: float) -> str:
    """Eight significant digits, or as many as a large value needs to show its decimals."""
    return f"{value:.8g}" if abs(value) < 1e6 else f"{value:.13g}"


def shorten(lines: list[str], what: str) -> list[str]:
    """The first lines, and a count of the others."""
    more = len(lines) - MOST_LINES
    return lines if more <= 1 else [*lines[:MOST_LINES], f"... and {more:,} more {what}"]
