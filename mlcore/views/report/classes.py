"""How a classifier did on each class."""

from collections.abc import Iterator

import numpy as np

from mlcore.dataset import Array
from mlcore.pages.blocks import Beside, Block, Cell, Shaded, Table, portion
from mlcore.scoring.metrics import confused_pairs
from mlcore.storage.result import Result
from mlcore.views.run import MOST_CLASSES_SHOWN, class_table

_MOST_PAIRS = 10
_MOST_HEADER_CHARACTERS = 50


def class_blocks(result: Result) -> Iterator[Block]:
    if not result.confusion:
        return
    labels, matrix = result.confusion["labels"], np.array(result.confusion["matrix"])
    rows, headers = class_table(result.per_class)
    tables = [_confusion(labels, matrix), Table("Each class", headers, rows)]
    pairs = []
    for first, second, total in confused_pairs(result.confusion, _MOST_PAIRS):
        one_way = matrix[labels.index(first), labels.index(second)]
        pairs.append([first, second, f"{one_way:,}", f"{total - one_way:,}", f"{total:,}"])
    if pairs and len(labels) > 2:
        headers = ["A", "B", "A as B", "B as A", "rows"]
        tables.append(Table("Most confused pairs", headers, pairs, left=2))
    yield Beside(tables)


def _confusion(labels: list[str], matrix: Array) -> Table:
    mistakes = matrix - np.diag(matrix.diagonal())
    involved = mistakes.sum(axis=0) + mistakes.sum(axis=1)
    shown = np.sort(np.argsort(-involved, kind="stable")[:MOST_CLASSES_SHOWN])
    sizes, worst = matrix.sum(axis=1), mistakes.max()

    def cell(actual: int, predicted: int) -> Cell:
        count = matrix[actual, predicted]
        if not count:
            return "·"
        if actual == predicted:
            return Shaded(f"{count:,}", count / sizes[actual])
        return Shaded(f"{count:,}", 0.1 + 0.9 * count / worst, is_mistake=True)

    return Table(
        "Confusion matrix" + portion(len(shown), len(labels), "classes: the most confused"),
        ["actual \\ predicted", *(labels[code] for code in shown)],
        [[labels[row], *(cell(row, column) for column in shown)] for row in shown],
        upright=sum(max(len(labels[code]) - 3, 0) for code in shown) > _MOST_HEADER_CHARACTERS,
    )
