"""The rows that most of a sweep's jobs get wrong."""

from collections.abc import Iterator, Sequence

import numpy as np

from mlcore.comparison.pairing import same_rows
from mlcore.comparison.scored import borrow_predictions
from mlcore.dataset import Array, Dataset
from mlcore.display.phrases import assignments, number
from mlcore.display.sweep import shared_values
from mlcore.pages.blocks import Block, Cell, Shaded, portion
from mlcore.pages.rows import cell_text
from mlcore.reporting.evidence import Evidence
from mlcore.reporting.mistakes import row_table
from mlcore.result import Result
from mlcore.terminal import progress

_MOST_ROWS = 20
_MOST_JOBS = 12
_MOST_DATASETS = 3


def hard_row_blocks(finished: Sequence[Result], evidence: Evidence) -> Iterator[Block]:
    by_data: dict[str, list[Result]] = {}
    for group in same_rows(finished):
        by_data.setdefault(group[0].data["fingerprint"], []).extend(group)
    groups = sorted(by_data.values(), key=len, reverse=True)
    if len(groups) > _MOST_DATASETS:
        yield f"The jobs use {len(groups):,} different sets of data; {_MOST_DATASETS} are shown."
    for group in groups[:_MOST_DATASETS]:
        prefix = f"With {assignments(shared_values(group))}: " if len(groups) > 1 else ""
        yield _hard_rows(group, evidence.data(group[0]), prefix)


def _hard_rows(group: list[Result], data: Dataset | None, prefix: str) -> Block:
    losses, jobs, actual = _tally(group)
    is_classes = bool(group[0].confusion)
    severity = losses if is_classes else losses / np.maximum(jobs, 1)
    rows = np.argsort(-severity, kind="stable")[: min(np.count_nonzero(losses), _MOST_ROWS)]
    if not len(rows):
        return f"{prefix}no mistakes." if prefix else "No job made a mistake."
    best = sorted(group, key=lambda result: -(result.score or 0))[:_MOST_JOBS]
    shown = [result for result in group if result in best]
    columns = [_predicted(result, rows) for result in shown]
    totals = [
        f"{losses[row]:,.0f} of {jobs[row]:,}" if is_classes else number(severity[row], "mae")
        for row in rows
    ]
    cells = [
        [cell_text(actual[row]), total, *(column.get(row, "") for column in columns)]
        for row, total in zip(rows.tolist(), totals, strict=True)
    ]
    who = "each job" if shown == group else f"the best {len(shown)} of {len(group):,} jobs"
    caption = f"{prefix}{'what' if prefix else 'What'} {who} predicted"
    caption += portion(len(rows), int(np.count_nonzero(losses)), "rows: the worst")
    shared = shared_values(group)
    names = [assignments({k: v for k, v in r.varied.items() if k not in shared}) for r in shown]
    headers = ["actual", "wrong in" if is_classes else "mean error"]
    return row_table(caption, rows, headers + [name or "predicted" for name in names], cells, data)


def _tally(group: Sequence[Result]) -> tuple[Array, Array, Array]:
    """By row number: the sum of the jobs' losses, how many jobs scored the row, and its target.

    A job that scored a row several times counts once, with its worst prediction.
    """
    losses: Array = np.zeros(0)
    jobs: Array = np.zeros(0, np.intp)
    actual: Array = np.zeros(0, object)
    for result in progress(group, "Predictions"):
        rows, targets, _, own = _worst_of_each_row(result)
        if (more := rows.max() + 1 - len(jobs)) > 0:
            losses, jobs, actual = (np.pad(array, (0, more)) for array in (losses, jobs, actual))
        losses[rows] += own
        jobs[rows] += 1
        actual[rows] = targets
    return losses, jobs, actual


def _worst_of_each_row(result: Result) -> tuple[Array, Array, Array, Array]:
    """Rows, targets, predictions, and losses: 1 for a wrong label, or the size of an error."""
    stored = borrow_predictions(result)
    actual, predicted = stored.actual, stored.predicted
    losses = (actual != predicted) * 1.0 if result.confusion else np.abs(actual - predicted)
    order = np.argsort(-losses, kind="stable")
    rows, first = np.unique(stored.row[order], return_index=True)
    picks = order[first]
    return rows, actual[picks], predicted[picks], losses[picks]


def _predicted(result: Result, wanted: Array) -> dict[int, Cell]:
    rows, _, predicted, losses = _worst_of_each_row(result)
    return {
        int(rows[i]): Shaded(predicted[i], 0.35, is_mistake=True)
        if result.confusion and losses[i]
        else cell_text(predicted[i])
        for i in np.flatnonzero(np.isin(rows, wanted))
    }
