"""How a classifier did on each class."""

from collections.abc import Iterator
from typing import Final

import numpy as np

from mlcore.dataset import Array
from mlcore.errors import counted
from mlcore.pages.blocks import Beside, Block, Cell, Detail, Shaded, Table, portion
from mlcore.scoring.confusion import confused_pairs, worst_class
from mlcore.storage.records import ClassFigures
from mlcore.storage.result import Result
from mlcore.views.phrases import number

_MOST_CLASSES_SHOWN = 20
_MOST_PAIRS = 5
_MOST_HEADER_CHARACTERS = 50


def class_blocks(result: Result) -> Iterator[Block]:
    if not result.confusion:
        return
    labels, matrix = result.confusion["labels"], np.array(result.confusion["matrix"])
    confusion: Block = _confusion(labels, matrix)
    if len(labels) > _MOST_CLASSES_SHOWN:
        confusion = Detail([confusion])
    yield Beside([confusion, _each_class(result.per_class)])
    if (worst := worst_class(result.per_class)) and len(labels) > 2:
        (first, second, rows), *others = confused_pairs(result.confusion, _MOST_PAIRS)
        lines = [
            f"Worst class: {worst['label']} (recall {number(worst['recall'], 1)})",
            f"Most confused pair: {first} and {second} ({counted(rows, 'row')})",
        ]
        if others:
            lines.append("Then: " + ", ".join(f"{a} and {b} ({n:,})" for a, b, n in others))
        yield "\n".join(lines)


def _confusion(labels: list[str], matrix: Array) -> Table:
    mistakes = matrix - np.diag(matrix.diagonal())
    involved = mistakes.sum(axis=0) + mistakes.sum(axis=1)
    shown = np.sort(np.argsort(-involved, kind="stable")[:_MOST_CLASSES_SHOWN])
    sizes, worst = matrix.sum(axis=1), mistakes.max()

    def cell(actual: int, predicted: int) -> Cell:
        count = matrix[actual, predicted]
        if not count:
            return "0"
        if actual == predicted:
            return Shaded(f"{count:,}", count / sizes[actual])
        return Shaded(f"{count:,}", 0.1 + 0.9 * count / worst, is_mistake=True)

    return Table(
        f"Confusion matrix: {matrix.trace():,} of {matrix.sum():,} right"
        + portion(len(shown), len(labels), "classes: the most confused"),
        ["actual \\ predicted", *(labels[code] for code in shown)],
        [[labels[row], *(cell(row, column) for column in shown)] for row in shown],
        upright=sum(max(len(labels[code]) - 3, 0) for code in shown) > _MOST_HEADER_CHARACTERS,
    )


def _each_class(per_class: list[ClassFigures]) -> Table:
    shown = per_class
    if len(shown) > _MOST_CLASSES_SHOWN:
        tested = (figures for figures in shown if figures["support"])
        shown = sorted(tested, key=lambda figures: figures["recall"])[:_MOST_CLASSES_SHOWN]
    names: Final = ("precision", "recall", "f1")
    rows = [
        [figures["label"], *(number(figures[name], 1) for name in names), f"{figures['support']:,}"]
        for figures in shown
    ]
    caption = "Each class" + portion(len(shown), len(per_class), "with the lowest recall")
    return Table(caption, ["class", *names, "rows"], rows)
