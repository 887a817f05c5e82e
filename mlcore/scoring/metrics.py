"""Scores of predictions, defined as scikit-learn defines them."""

import numpy as np

from mlcore.dataset import Array, Schema
from mlcore.storage.records import ClassFigures, Confusion, MetricValues


def score(actual: Array, predicted: Array, schema: Schema) -> MetricValues:
    """The headline metrics; R² is None for fewer than two rows."""
    if schema.task == "regression":
        return _regression_metrics(actual, predicted)
    precision, recall, f1, support = _class_figures(actual, predicted, len(schema.classes))
    seen = (support > 0) | (np.bincount(predicted, minlength=len(support)) > 0)
    return {
        "accuracy": float(np.mean(actual == predicted)),
        "balanced_accuracy": float(recall[support > 0].mean()),
        "precision_macro": float(precision[seen].mean()),
        "recall_macro": float(recall[seen].mean()),
        "f1_macro": float(f1[seen].mean()),
    }


def merit(actual: Array, predicted: Array, schema: Schema) -> float:
    """Ranks predictions of the same rows as accuracy or R² does, and is defined for any rows."""
    scores = score(actual, predicted, schema)
    return -(scores["rmse"] or 0.0) if schema.task == "regression" else scores["accuracy"] or 0.0


def per_class(actual: Array, predicted: Array, classes: tuple[str, ...]) -> list[ClassFigures]:
    figures = [figure.tolist() for figure in _class_figures(actual, predicted, len(classes))]
    return [
        ClassFigures(label=label, precision=precision, recall=recall, f1=f1, support=support)
        for label, precision, recall, f1, support in zip(classes, *figures, strict=True)
    ]


def confusion(actual: Array, predicted: Array, classes: tuple[str, ...]) -> Confusion:
    count = len(classes)
    cells = np.bincount(actual * count + predicted, minlength=count * count)
    return {"labels": list(classes), "matrix": cells.reshape(count, count).tolist()}


def worst_class(figures: list[ClassFigures]) -> ClassFigures | None:
    """The tested class with the lowest recall, unless every row was right."""
    imperfect = [row for row in figures if row["support"] and row["recall"] < 1]
    return min(imperfect, key=lambda row: row["recall"], default=None)


def confused_pairs(table: Confusion, most: int) -> list[tuple[str, str, int]]:
    """Pairs of labels by the number of rows mistaken in either direction, largest first."""
    matrix, labels = np.array(table["matrix"]), table["labels"]
    mistakes = np.triu(matrix + matrix.T, 1)
    first, second = np.nonzero(mistakes)
    order = np.argsort(-mistakes[first, second], kind="stable")[:most]
    return [
        (labels[first[i]], labels[second[i]], int(mistakes[first[i], second[i]])) for i in order
    ]


def _class_figures(
    actual: Array, predicted: Array, count: int
) -> tuple[Array, Array, Array, Array]:
    right = np.bincount(actual[actual == predicted], minlength=count)
    support = np.bincount(actual, minlength=count)
    claimed = np.bincount(predicted, minlength=count)
    precision, recall = right / np.maximum(claimed, 1), right / np.maximum(support, 1)
    return precision, recall, 2 * right / np.maximum(claimed + support, 1), support


def _regression_metrics(actual: Array, predicted: Array) -> MetricValues:
    errors = actual - predicted
    # Squares are taken of scaled values, which neither overflow nor vanish.
    scale = max(np.abs(errors).max(), np.ptp(actual)) or 1.0
    residual = np.mean((errors / scale) ** 2)
    spread = np.var((actual - actual[0]) / scale)
    r2 = 1 - residual / spread if spread else float(residual == 0)
    return {
        "r2": float(r2) if len(actual) > 1 else None,
        "rmse": float(scale * np.sqrt(residual)),
        "mae": float(np.abs(errors).mean()),
    }
