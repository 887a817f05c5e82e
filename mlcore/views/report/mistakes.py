"""The rows that one run got wrong."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING

import numpy as np

from mlcore.dataset import Array, Dataset
from mlcore.pages.blocks import Beside, Block, Cell, Gallery, Key, Plot, Table, Tile, portion
from mlcore.pages.palette import INK
from mlcore.pages.plots import histogram, number_scatter, sampling_remark
from mlcore.pages.rows import Images, cell_text, cell_value
from mlcore.storage.predictions import PredictionTable
from mlcore.storage.result import Result
from mlcore.views.phrases import counted
from mlcore.views.report.sources import positions

if TYPE_CHECKING:
    from matplotlib.axes import Axes

_MOST_IMAGES = 130
_MOST_ROWS = 25
_MOST_COLUMNS = 10
_FEWEST_COLUMNS = 4
_LARGEST_ERRORS = 10


def mistake_blocks(result: Result, data: Dataset | None) -> Iterator[Block]:
    if result.confusion:
        yield _mislabelled(result.predictions, result.confusion["labels"], data)
    else:
        yield from _errors(result.predictions, result.data["target"], data)


def _mislabelled(predictions: PredictionTable, labels: list[str], data: Dataset | None) -> Block:
    wrong = _once_each(predictions, np.flatnonzero(predictions.actual != predictions.predicted))
    if not len(wrong):
        return "Every scored row was labelled correctly."
    code = {label: position for position, label in enumerate(labels)}
    sides = (predictions.predicted, predictions.actual)
    codes = [np.array([code[label] for label in side[wrong]]) for side in sides]
    wrong = wrong[np.lexsort([predictions.row[wrong], *codes])]
    images = Images.of(data) if data else None
    # Even steps through the sorted mistakes show each kind in its share.
    count = min(len(wrong), _MOST_IMAGES if images else _MOST_ROWS)
    shown = wrong[np.arange(count) * len(wrong) // count]
    caption = counted(len(wrong), "mislabelled row")
    if count < len(wrong):
        caption = f"A sample of {count} from {caption}"
    if not images:
        return _row_table(caption, predictions, shown, data)
    rows, actual, predicted = predictions.row, predictions.actual, predictions.predicted
    tiles = [
        Tile([images[position]], f"{actual[i]} → {predicted[i]}", f"row {rows[i]}")
        for i, position in zip(shown, positions(images.data, rows[shown]), strict=True)
    ]
    return Gallery(f"{caption}: actual → predicted", tiles)


def _errors(predictions: PredictionTable, target: str, data: Dataset | None) -> Iterator[Block]:
    actual, predicted = predictions.actual, predictions.predicted
    residuals = actual - predicted
    agreement = number_scatter(actual, predicted, f"actual {target}", f"predicted {target}")
    against_fit = number_scatter(predicted, residuals, f"predicted {target}", "residual")
    yield Beside(
        [
            _with_ideal(agreement, "Predicted against actual", float(actual.mean()), slope=1),
            _with_ideal(
                against_fit, "Residuals: actual minus predicted", float(predicted.mean()), slope=0
            ),
            histogram("Distribution of residuals", "residual", residuals),
        ]
    )
    yield from sampling_remark(len(actual))
    ranked = _once_each(predictions, np.argsort(-np.abs(residuals), kind="stable"))
    yield _row_table("The largest errors", predictions, ranked[:_LARGEST_ERRORS], data)


def _with_ideal(plot: Plot, caption: str, through: float, slope: int) -> Plot:
    """Add the line on which perfect predictions would lie."""

    def draw(axes: Axes) -> None:
        plot.draw(axes)
        axes.axline((through, slope * through), slope=slope, color=INK, linestyle="--", lw=1)

    return replace(plot, caption=caption, draw=draw, legend=[Key("no error", INK, "- -")])


def _once_each(predictions: PredictionTable, picks: Array) -> Array:
    """Without the later picks of a row that repeated folds scored again."""
    return picks[np.sort(np.unique(predictions.row[picks], return_index=True)[1])]


def _row_table(
    caption: str, predictions: PredictionTable, picks: Array, data: Dataset | None
) -> Table:
    targets = zip(predictions.actual[picks], predictions.predicted[picks], strict=True)
    cells = [[cell_text(actual), cell_text(predicted)] for actual, predicted in targets]
    return row_table(caption, predictions.row[picks], ["actual", "predicted"], cells, data)


def row_table(
    caption: str,
    rows: Array,
    headers: Sequence[str],
    cells: Sequence[Sequence[Cell]],
    data: Dataset | None,
) -> Table:
    """Each row's number and `cells`, with its image or its first values when the data is there."""
    lines: list[list[Cell]] = [[str(row), *own] for row, own in zip(rows, cells, strict=True)]
    if not data:
        return Table(caption, ["row", *headers], lines)
    images, names = Images.of(data), data.schema.columns
    room = _MOST_COLUMNS - len(headers)
    shown = () if images or room < min(len(names), _FEWEST_COLUMNS) else names[:room]
    for line, position in zip(lines, positions(data, rows), strict=True):
        line += [cell_text(cell_value(data, position, column)) for column in range(len(shown))]
        if images:
            line[0] = Tile([images[position]], str(line[0]))
    more = portion(len(shown), len(names), "columns") if shown else ""
    return Table(caption + more, ["row", *headers, *shown], lines)
