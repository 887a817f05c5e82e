"""A sweep, as one table and what follows from it."""

from collections.abc import Sequence
from typing import Any

from mlcore.comparison import Comparison, compare_results
from mlcore.comparison.methods import pairs_rows
from mlcore.comparison.pairing import same_rows
from mlcore.parameters.spelling import spell
from mlcore.storage.result import Result
from mlcore.system.terminal import table
from mlcore.views.comparison import MARKS, conclusions
from mlcore.views.phrases import assignments, number
from mlcore.views.run import describe_shared_setup

_SHOWN = ("accuracy", "balanced_accuracy", "f1_macro", "r2", "rmse", "mae")
_MOST_PREDICTIONS = 1_000_000
"""Reading more back for the tests would hold up the table by seconds."""
_MOST_SUMMARIES = 4


def describe_sweep(results: Sequence[Result]) -> str:
    finished = [result for result in results if result.status == "finished"]
    comparisons = compare_groups(finished)
    blocks = [
        describe_shared_setup(finished),
        table(*sweep_table(results, comparisons)),
        *summaries(results, comparisons),
    ]
    return "\n\n".join(filter(None, blocks))


def compare_groups(finished: Sequence[Result]) -> list[Comparison]:
    """Jobs compete only with those that were scored on the same rows."""
    to_read = sum(r.evaluation["distinct_rows"] for r in finished if pairs_rows(r))
    untested = "with so many predictions, that is left to mlcore compare"
    return [
        compare_results(group, untested if to_read > _MOST_PREDICTIONS else None)
        for group in same_rows(finished)
        if len(group) > 1
    ]


def summaries(results: Sequence[Result], comparisons: Sequence[Comparison]) -> list[str]:
    if not comparisons and sum(result.status == "finished" for result in results) > 1:
        return ["No two jobs were scored on the same rows, so none is marked as the best."]
    if len(comparisons) > _MOST_SUMMARIES:
        return [f"Marks compare jobs within each of {len(comparisons):,} sets of scored rows."]
    if len(comparisons) == 1:
        return ["\n".join(conclusions(comparisons[0]))]
    return [_group_summary(comparison) for comparison in comparisons]


def _group_summary(comparison: Comparison) -> str:
    shared = shared_values([standing.result for standing in comparison.standings])
    return "\n  ".join([f"With {assignments(shared)}:", *conclusions(comparison, omit=shared)])


def shared_values(results: Sequence[Result]) -> dict[str, Any]:
    """The swept values that all these jobs have."""
    first = results[0].varied
    return {k: v for k, v in first.items() if all(r.varied.get(k) == v for r in results)}


def sweep_table(
    results: Sequence[Result], comparisons: Sequence[Comparison]
) -> tuple[list[list[object]], list[str], int]:
    """Rows, headers, and how many leading columns are labels."""
    finished = [result for result in results if result.status == "finished"]
    keys = list(dict.fromkeys(key for result in results for key in result.varied))
    metrics = [name for name in _SHOWN if any(name in result.metrics for result in finished)]
    directions = 2 if any(result.evaluation["is_swap"] for result in finished) else 0
    chosen = len({r.config["features"]["name"] for r in finished if r.features["chosen_by"]}) > 1
    marks = _marks(comparisons)
    rows = []
    for job, result in enumerate(results):
        row = [job, *(spell(result.varied[key]) if key in result.varied else "" for key in keys)]
        if chosen:
            row.append(result.config["features"]["name"])
        row += [number(result.metrics.get(name), name) for name in metrics]
        folds = result.folds if result.evaluation.get("is_swap") else ()
        scores = [number(fold["metrics"][result.headline]) for fold in folds]
        row += scores or ["-"] * directions
        rows.append([*row, "failed" if result.error else marks.get(result, "")])
    labels = ["job", *keys, *(["features used"] if chosen else [])]
    return rows, [*labels, *metrics, *(f"fold {n}" for n in range(directions)), ""], len(labels)


def _marks(comparisons: Sequence[Comparison]) -> dict[Result, str]:
    standings = (standing for comparison in comparisons for standing in comparison.standings)
    return {standing.result: MARKS.get(standing.verdict, "") for standing in standings}
