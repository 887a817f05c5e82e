"""The rows that most of a sweep's jobs get wrong."""

from collections import Counter
from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np

from mlcore.comparison.pairing import same_rows
from mlcore.dataset import Array, Dataset
from mlcore.errors import listing
from mlcore.pages.blocks import Block, Cell, Shaded, portion
from mlcore.pages.rows import cell_text
from mlcore.parameters.spelling import assignments
from mlcore.storage.result import Result
from mlcore.storage.scored import borrow_predictions
from mlcore.system.progress import progress
from mlcore.views.report.mistakes import row_table
from mlcore.views.report.sources import ReportSources
from mlcore.views.sweep import shared_values

_MOST_ROWS = 20
_MOST_JOBS = 12
_MOST_DATASETS = 3


def hard_row_blocks(finished: Sequence[Result], sources: ReportSources) -> Iterator[Block]:
    by_data: dict[str, list[Result]] = {}
    for group in same_rows(finished):
        by_data.setdefault(group[0].data["fingerprint"], []).extend(group)
    groups = sorted(by_data.values(), key=len, reverse=True)
    if len(groups) > _MOST_DATASETS:
        yield f"The jobs use {len(groups):,} different sets of data; {_MOST_DATASETS} are shown."
    for group in groups[:_MOST_DATASETS]:
        prefix = f"With {assignments(shared_values(group))}: " if len(groups) > 1 else ""
        yield _hard_rows(group, sources.data(group[0]), prefix)


def _hard_rows(group: list[Result], data: Dataset | None, prefix: str) -> Block:
    losses, jobs, actual = _tally(group)
    is_classes = bool(group[0].confusion)
    severity = losses if is_classes else losses / np.maximum(jobs, 1)
    rows = np.argsort(-severity, kind="stable")[: min(np.count_nonzero(losses), _MOST_ROWS)]
    if not len(rows):
        return f"{prefix}no mistakes." if prefix else "No job made a mistake."
    by_job = [_predicted(result, rows) for result in group]
    shared, is_few = shared_values(group), len(group) <= _MOST_JOBS
    names = [assignments({k: v for k, v in r.varied.items() if k not in shared}) for r in group]
    headers = ["actual", "wrong in" if is_classes else "mean error"]
    headers += names if is_few and len(group) > 1 else ["predicted"]
    cells = []
    for row in rows.tolist():
        predicted = [job.get(row) for job in by_job]
        total = f"{losses[row]:,.0f} of {jobs[row]:,}" if is_classes else cell_text(severity[row])
        each = [_marked(value, actual[row]) for value in predicted]
        cells.append([cell_text(actual[row]), total, *(each if is_few else [_summary(predicted)])])
    who = "each job" if is_few else f"the {len(group):,} jobs"
    caption = f"{prefix}{'what' if prefix else 'What'} {who} predicted"
    caption += portion(len(rows), int(np.count_nonzero(losses)), "rows: the worst")
    return row_table(caption, rows, headers, cells, data, group[0])


def _marked(predicted: str | float | None, actual: str | float) -> Cell:
    if isinstance(predicted, str) and predicted != actual:
        return Shaded(predicted, 0.35, is_mistake=True)
    return cell_text(predicted)


def _summary(predicted: Sequence[Any]) -> str:
    """How often each label was predicted, or the range of the numbers."""
    made = [value for value in predicted if value is not None]
    if isinstance(made[0], str):
        return listing((f"{label} ({n:,})" for label, n in Counter(made).most_common()), 4)
    return f"{cell_text(min(made))} to {cell_text(max(made))}"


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


def _predicted(result: Result, wanted: Array) -> dict[int, Any]:
    rows, _, predicted, _ = _worst_of_each_row(result)
    found = np.isin(rows, wanted)
    return dict(zip(rows[found].tolist(), predicted[found].tolist(), strict=True))
