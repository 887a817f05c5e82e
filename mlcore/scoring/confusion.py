"""Which classes are mistaken for which."""

import numpy as np

from mlcore.dataset import Array
from mlcore.storage.records import ClassFigures, Confusion


def per_class(actual: Array, predicted: Array, classes: tuple[str, ...]) -> list[ClassFigures]:
    right, support, claimed = (
        np.bincount(codes, minlength=len(classes)).tolist()
        for codes in (actual[actual == predicted], actual, predicted)
    )
    return [
        ClassFigures(
            label=label,
            precision=right[i] / max(claimed[i], 1),
            recall=right[i] / max(support[i], 1),
            f1=2 * right[i] / max(claimed[i] + support[i], 1),
            support=support[i],
        )
        for i, label in enumerate(classes)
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
