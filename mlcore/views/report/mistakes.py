"""The rows that one run got wrong."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING

import numpy as np

from mlcore.dataset import Array, Dataset
from mlcore.errors import counted
from mlcore.pages.blocks import Beside, Block, Cell, Gallery, Key, Plot, Table, Tile
from mlcore.pages.columns import describe_columns
from mlcore.pages.moments import GroupMoments
from mlcore.pages.palette import INK
from mlcore.pages.plots import histogram, number_scatter, sampling_remark
from mlcore.pages.rows import Images, cell_text, with_values
from mlcore.storage.predictions import PredictionTable
from mlcore.storage.result import Result
from mlcore.views.report.sources import positions

if TYPE_CHECKING:
    from matplotlib.axes import Axes

_MOST_IMAGES = 130
_MOST_ROWS = 20
_LARGEST_ERRORS = 10


def mistake_blocks(result: Result, data: Dataset | None) -> Iterator[Block]:
    yield from _mislabelled(result, data) if result.confusion else _errors(result, data)


def _mislabelled(result: Result, data: Dataset | None) -> Iterator[Block]:
    stored = result.predictions
    wrong = np.flatnonzero(stored.actual != stored.predicted)
    if not len(wrong):
        yield "Every scored row was labelled correctly."
        return
    code = {label: position for position, label in enumerate(result.data["classes"])}
    actual, predicted = (
        np.array([code[label] for label in side[wrong]])
        for side in (stored.actual, stored.predicted)
    )
    images = Images.of(data) if data else None
    most, scores = _MOST_IMAGES if images else _MOST_ROWS, stored.class_scores
    if scores is None:
        wrong = _once_each(stored, wrong[np.lexsort([stored.row[wrong], predicted, actual])])
        # Even steps through the sorted mistakes show each kind in its share.
        shown = wrong[np.linspace(0, len(wrong), min(len(wrong), most), False, dtype=np.intp)]
        which = f": a sample of {most}" if len(wrong) > most else ""
    else:
        margins = scores[wrong, predicted] - scores[wrong, actual]
        wrong = _once_each(stored, wrong[np.argsort(-margins, kind="stable")])
        shown = wrong[:most]
        which = f": the {most} most confident" if len(wrong) > most else ", most confident first"
    caption = counted(len(wrong), "mislabelled row") + which
    cells = [[stored.actual[i], stored.predicted[i]] for i in shown]
    if images:
        rows = stored.row[shown]
        found = zip(rows, positions(images.data, rows), cells, strict=True)
        tiles = [Tile([images[at]], " → ".join(pair), f"row {row}") for row, at, pair in found]
        yield Gallery(f"{caption} (actual → predicted)", tiles)
        return
    headers = ["actual", "predicted"]
    if scores is not None:
        headers.append("its probability" if stored.are_probabilities else "its score")
        for line, i in zip(cells, shown, strict=True):
            line.append(f"{scores[i, code[stored.predicted[i]]]:.3f}")
    yield row_table(caption, stored.row[shown], headers, cells, data, result)


def _errors(result: Result, data: Dataset | None) -> Iterator[Block]:
    predictions, target = result.predictions, result.data["target"]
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
    shown = _once_each(predictions, np.argsort(-np.abs(residuals), kind="stable"))[:_LARGEST_ERRORS]
    cells = [[cell_text(side[i]) for side in (actual, predicted, residuals)] for i in shown]
    headers = ["actual", "predicted", "error"]
    yield row_table("The largest errors", predictions.row[shown], headers, cells, data, result)


def _with_ideal(plot: Plot, caption: str, through: float, slope: int) -> Plot:
    """Add the line on which perfect predictions would lie."""

    def draw(axes: Axes) -> None:
        plot.draw(axes)
        axes.axline((through, slope * through), slope=slope, color=INK, linestyle="--", lw=1)

    return replace(plot, caption=caption, draw=draw, legend=[Key("no error", INK, "- -")])


def _once_each(predictions: PredictionTable, picks: Array) -> Array:
    """Without the later picks of a row that repeated folds scored again."""
    return picks[np.sort(np.unique(predictions.row[picks], return_index=True)[1])]


def row_table(
    caption: str,
    rows: Array,
    headers: Sequence[str],
    cells: Sequence[Sequence[Cell]],
    data: Dataset | None,
    result: Result,
) -> Table:
    """Each row's number and `cells`, with its image or the values that matter most to `result`."""
    lines: list[list[Cell]] = [[str(row), *own] for row, own in zip(rows, cells, strict=True)]
    table = Table(caption, ["row", *headers], lines)
    if not data:
        return table
    if not (images := Images.of(data)):
        return with_values(table, data, positions(data, rows), _telling_columns(result, data))
    for line, position in zip(lines, positions(data, rows), strict=True):
        line[0] = Tile([images[position]], str(line[0]))
    return table


def _telling_columns(result: Result, data: Dataset) -> list[str]:
    """The most important first, or else those that say most about the target on their own."""
    ranked = [each["column"] for each in result.importance]
    if not ranked:
        with np.errstate(all="ignore"):
            columns = describe_columns(data, GroupMoments(data))
        ranked = [c["name"] for c in sorted(columns, key=lambda c: -(c["separation"] or 0))]
    inputs = set(data.schema.columns).intersection(result.data["columns"])
    return [name for name in ranked if name in inputs]
