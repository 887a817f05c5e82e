"""Which paired test suits a run, judged by its folds rather than by its evaluator's name."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from statistics import fmean

import numpy as np

from mlcore.dataset import Array
from mlcore.scoring.significance import corrected_t, mcnemar, paired_bootstrap
from mlcore.storage.result import Result
from mlcore.storage.scored import borrow_predictions, scored_folds


@dataclass(frozen=True)
class Method:
    name: str
    losses: Callable[[Result], list[Array]]
    """A run's losses, by row or by fold, for each part that is tested on its own."""
    p_value: Callable[[Array], float]
    """From one part's differences between two runs."""


def why_untestable(result: Result) -> str | None:
    if result.evaluation["on_training_rows"]:
        return "scores on training rows say nothing about new rows"
    if result.evaluation["grouped"] and len(scored_folds(result)) < 2:
        return "grouped rows are not independent, and there is only one fold"
    return None


def pairs_rows(result: Result) -> bool:
    """Whether the test pairs rows, and so reads predictions, instead of pairing folds."""
    return (len(scored_folds(result)) < 2 or result.evaluation["is_swap"]) and result.evaluation[
        "dependence"
    ] == "none"


def choose_method(result: Result, unit: float) -> Method:
    """`unit` is a typical error, by which errors are divided so that their squares stay finite."""
    folds, has_classes = scored_folds(result), result.headline == "accuracy"
    if not pairs_rows(result):
        test, train = (fmean(fold[side] for fold in folds) for side in ("test", "train"))
        return Method(
            f"the corrected resampled t-test on {len(folds):,} folds",
            partial(_fold_losses, unit=unit),
            partial(corrected_t, test_rows=test, train_rows=train, of_shares=has_classes),
        )
    name = "the exact McNemar test" if has_classes else "a paired bootstrap of squared errors"
    rows = result.evaluation["distinct_rows"]
    return Method(
        f"{name} in each direction" if result.evaluation["is_swap"] else f"{name} on {rows:,} rows",
        partial(_row_losses, unit=unit),
        mcnemar if has_classes else paired_bootstrap,
    )


def _fold_losses(result: Result, unit: float) -> list[Array]:
    scores = [fold["metrics"] for fold in scored_folds(result)]
    if result.headline == "accuracy":
        return [1 - np.array([score["accuracy"] for score in scores])]
    # Squared error ranks runs as the pooled R² does; a fold's own R² has its own denominator.
    return [(np.array([score["rmse"] for score in scores]) / unit) ** 2]


def _row_losses(result: Result, unit: float) -> list[Array]:
    made = borrow_predictions(result)
    if result.headline == "accuracy":
        losses = (made.actual != made.predicted).astype(np.int8)
    else:
        losses = ((made.actual - made.predicted) / unit) ** 2
    if not result.folds:
        return [losses]
    return [losses[made.fold == fold] for fold in np.unique(made.fold)]
