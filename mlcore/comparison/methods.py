"""Which paired test suits some runs, judged by their folds rather than by an evaluator's name."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import partial
from statistics import fmean

import numpy as np

from mlcore.comparison.stored_metrics import metrics_of, scored_rows
from mlcore.dataset import Array
from mlcore.scoring.metrics import Metric
from mlcore.scoring.scored_rows import ScoredRows
from mlcore.scoring.significance import corrected_t, mcnemar, paired_t
from mlcore.storage.result import Result
from mlcore.storage.scored import scored_folds

_TRAINING_FACTOR = 1.25
"""Nadeau and Bengio's allowance, on a 4:1 split, for the luck of the training rows."""
_ASSUMED_DISAGREEMENTS = 3
_MOST_VALUES = 20_000
"""More rows are tested in this many interleaved blocks, so that a long sweep fits in memory."""


class Untestable(Exception):
    """No test would be valid; the message says why."""


@dataclass(frozen=True)
class Method:
    name: str
    values: dict[Result, list[Array]]
    """Each run's scores, by row, group or fold, for each part that is tested on its own."""
    p_value: Callable[[Array], float]
    """From one part's differences between two runs."""


def choose_method(results: Sequence[Result]) -> Method:
    """For runs on the same rows, the best first. Those without a score get no values."""
    best = results[0]
    if best.evaluation["on_training_rows"]:
        raise Untestable("scores on training rows say nothing about new rows")
    if best.score is None:
        raise Untestable(f"{best.headline} is undefined on these rows")
    scored = [result for result in results if result.score is not None]
    metric = metrics_of(best).get(best.headline)
    return _by_rows(scored, metric) if metric else _by_folds(scored)


def _by_rows(results: Sequence[Result], metric: Metric) -> Method:
    best, evaluation = results[0], results[0].evaluation
    is_swap = evaluation["is_swap"]
    # Runs of format 1 did not store their groups, so all use those of a run that did.
    candidates = results if evaluation["dependence"] == "groups" else [best]
    rows = max(map(scored_rows, candidates), key=lambda rows: rows.units)
    parts = rows.by_fold if is_swap else [slice(None)]
    values = {}
    for result in results:
        own = replace(scored_rows(result), group=rows.group)
        score = metric.score(own)
        if score is None or not math.isclose(score, result.score or 0, abs_tol=1e-12):
            raise Untestable(f"the stored predictions of {result.id} do not give its {metric.name}")
        found = (
            [_values(metric, own[part]) for part in parts]
            if is_swap
            else [_values(metric, own, score)]
        )
        if all(part is not None for part in found):
            values[result] = [part for part in found if part is not None]
    unit = {"none": "row", "groups": "group", "time": "period"}[evaluation["dependence"]]
    if best not in values:
        raise Untestable(f"there are too few {unit}s to tell how {metric.name} varies")
    everything = [part for run in values.values() for part in run]
    name, p_value = paired_test(metric, rows[parts[0]], everything)
    where = "in each direction" if is_swap else f"on {rows.units:,} {unit}s"
    return Method(f"{name} {where}", values, p_value)


def _values(metric: Metric, rows: ScoredRows, score: float | None = None) -> Array | None:
    score = metric.score(rows) if score is None else score
    if score is None or (values := metric.pseudo_values(rows, score)) is None:
        return None
    if len(values) <= _MOST_VALUES:
        return values
    sums = np.bincount(np.arange(len(values)) % _MOST_VALUES, values - score)
    return score + sums * (_MOST_VALUES / len(values))


def paired_test(
    metric: Metric, rows: ScoredRows, values: Sequence[Array]
) -> tuple[str, Callable[[Array], float]]:
    """The name and the function of the test for runs that have these values on these rows."""
    is_crossed = rows.variance_factor > 1
    if not (is_crossed or metric.per_fold) and rows.group is None and all(map(_is_binary, values)):
        return "the exact McNemar test", mcnemar
    # The few rows of a rare class can agree by luck, so a few more are assumed to disagree.
    weight = 1 / max(metric.effective_rows(rows), 1) - 1 / rows.distinct_rows
    test = partial(
        paired_t,
        variance_factor=max(rows.variance_factor, _TRAINING_FACTOR),
        added_variance=_ASSUMED_DISAGREEMENTS * weight**2,
    )
    return "a paired t-test for cross-validation" if is_crossed else "a paired t-test", test


def _by_folds(results: Sequence[Result]) -> Method:
    """Without the metric's plugin, all that is known of it is its value in each fold."""
    name, folds = results[0].headline, scored_folds(results[0])
    scores = {run: [fold["metrics"].get(name) for fold in scored_folds(run)] for run in results}
    values = {run: [np.array(own)] for run, own in scores.items() if None not in own}
    if len(folds) < 2 or results[0] not in values:
        raise Untestable(f"the plugin that provides {name} is not installed")
    test, train = (fmean(fold[side] for fold in folds) for side in ("test", "train"))
    return Method(
        f"the corrected resampled t-test on {len(folds):,} folds",
        values,
        partial(corrected_t, test_rows=test, train_rows=train),
    )


def _is_binary(values: Array) -> bool:
    return bool(np.abs(values * (1 - values)).max() < 1e-9)
