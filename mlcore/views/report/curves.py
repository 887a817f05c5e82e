"""What class scores show: ROC and precision-recall curves, calibration, and the threshold."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import TYPE_CHECKING, Any

import numpy as np

from mlcore.dataset import Array
from mlcore.pages.blocks import Key, Plot, portion
from mlcore.pages.palette import ACCENT, GREY, INK, MAIN, STYLES
from mlcore.pages.plots import short
from mlcore.storage.result import Result
from mlcore.storage.scored import borrow_predictions

if TYPE_CHECKING:
    from matplotlib.axes import Axes

_GRID = np.linspace(0, 1, 401)
_MOST_FOLDS = 50
_MOST_JOBS = 6
_MOST_THRESHOLDS = 10
_BINS = 10
Case = tuple[Array, Array]
"""Which rows are of a class, and that class's score for each row."""


def run_curves(result: Result) -> Iterator[Plot]:
    stored, positive = result.predictions, result.data["positive"]
    if stored.class_scores is None:
        return
    classes = result.data["classes"]
    worst_first = sorted(result.per_class, key=lambda figures: figures["recall"])
    hardest = {figures["label"] for figures in worst_first[: len(STYLES)]}
    labels = [positive] if positive else [label for label in classes if label in hardest]
    subject = _subject(result)
    if not positive:
        subject = "each class against the rest" + portion(len(labels), len(classes), "classes")
    yield from _ranking_curves(
        {label: _cases(result, [label]) for label in labels}, subject, result.data["target"]
    )
    if positive:
        case = stored.actual == positive, stored.class_scores[:, classes.index(positive)]
        if stored.are_probabilities:
            yield _calibration(case, subject, f"share that are {short(positive)}")
        if case[0].any() and not case[0].all():
            scale = "probability" if stored.are_probabilities else "score"
            yield _against_threshold(case, subject, scale, _thresholds(result))
    elif stored.are_probabilities:
        is_right = np.array(classes, object)[stored.class_scores.argmax(axis=1)] == stored.actual
        case = is_right, stored.class_scores.max(axis=1)
        yield _calibration(case, "the likeliest class", "share that are right")


def overlaid_curves(best_first: Sequence[Result]) -> Iterator[Plot]:
    """For jobs that were scored on the same rows."""
    data, shown = best_first[0].data, best_first[:_MOST_JOBS]
    labels = [data["positive"]] if data["positive"] else data["classes"]
    if labels:
        subject = _subject(shown[0]) + portion(len(shown), len(best_first), "jobs: the best")
        yield from _ranking_curves({job.name: _cases(job, labels) for job in shown}, subject)


def _subject(result: Result) -> str:
    positive = result.data["positive"]
    return f"{result.data['target']} = {positive}" if positive else "the average class"


def _thresholds(result: Result) -> set[float]:
    """The one that was set, or those that the first splits chose."""
    settings: list[Mapping[str, Any]] = [*result.tuned[:_MOST_THRESHOLDS], result.config]
    return {t for each in settings if isinstance(t := each.get("decision_threshold"), float)}


def _cases(result: Result, labels: Sequence[str]) -> list[Case]:
    """One for each fold and label. The scores of two folds' models cannot be ranked together."""
    stored = borrow_predictions(result)
    if stored.class_scores is None or not result.folds:
        return []
    cases = []
    for fold in np.unique(stored.fold)[:_MOST_FOLDS]:
        actual, scores = (
            stored.actual[stored.fold == fold],
            stored.class_scores[stored.fold == fold],
        )
        for label in labels:
            if 0 < np.count_nonzero(is_label := actual == label) < len(actual):
                # A class that the fold was not trained on may have the score -inf.
                own = np.nan_to_num(scores[:, result.data["classes"].index(label)], neginf=-1e30)
                cases.append((is_label, own))
    return cases


def _ranking_curves(
    cases: Mapping[str, list[Case]], subject: str, legend_title: str = ""
) -> Iterator[Plot]:
    if not (cases := {name: own for name, own in cases.items() if own}):
        return
    styled = list(zip(cases, STYLES, strict=False))
    legend = [Key(name, style.colour, "▬") for name, style in styled] if len(cases) > 1 else []
    legend.append(Key("guessing", GREY, "- -"))
    share = np.mean([is_label.mean() for own in cases.values() for is_label, _ in own])

    def drawing(curve: Callable[[Case], Array], chance: Sequence[float]) -> Callable[[Axes], None]:
        means = {name: np.mean(list(map(curve, own)), axis=0) for name, own in cases.items()}

        def draw(axes: Axes) -> None:
            for name, style in styled:
                axes.plot(_GRID, means[name], color=style.colour, linewidth=1.6)
            axes.plot([0, 1], chance, color=GREY, linestyle="--", linewidth=1, zorder=1)
            axes.set(xlim=(-0.02, 1.02), ylim=(-0.02, 1.02))
            axes.grid()

        return draw

    title = legend_title if len(cases) > 1 else ""
    axes = "false positive rate", "true positive rate"
    yield Plot(f"ROC curve of {subject}", *axes, drawing(_roc, [0, 1]), legend, title)
    draw = drawing(_precision, [share, share])
    yield Plot(f"Precision-recall curve of {subject}", "recall", "precision", draw, legend, title)


def _claimed(case: Case) -> tuple[Array, Array]:
    """At each falling threshold, the rows from it up: those of the class, and the others.

    scikit-learn has these curves too, but importing it would make a report half as slow again.
    """
    is_label, scores = case
    places = np.unique(-scores, return_inverse=True)[1]
    return np.bincount(places, is_label).cumsum(), np.bincount(places, ~is_label).cumsum()


def _roc(case: Case) -> Array:
    true_rates, false_rates = (np.append(0, rows / rows[-1]) for rows in _claimed(case))
    return np.append(0, np.interp(_GRID[1:], false_rates, true_rates))


def _precision(case: Case) -> Array:
    """Where each recall is first reached, so that the area is the average precision."""
    right, wrong = _claimed(case)
    reached = np.searchsorted(right / right[-1], np.maximum(_GRID, 1e-12))
    return np.asarray((right / (right + wrong))[reached])


def _calibration(case: Case, subject: str, y_label: str) -> Plot:
    from sklearn.calibration import calibration_curve

    happened, probabilities = case
    shares, claimed = calibration_curve(
        happened, probabilities.clip(0, 1), pos_label=True, n_bins=_BINS, strategy="quantile"
    )

    def draw(axes: Axes) -> None:
        axes.plot(claimed, shares, color=MAIN.colour, marker=MAIN.marker, markersize=5)
        ends = min(*claimed, *shares), max(*claimed, *shares)
        axes.plot(ends, ends, color=GREY, linestyle="--", linewidth=1, zorder=1)
        axes.locator_params(nbins=6)
        axes.grid()

    legend = [MAIN.key("rows of similar probability"), Key("calibrated", GREY, "- -")]
    return Plot(f"Calibration of {subject}", "predicted probability", y_label, draw, legend)


def _against_threshold(case: Case, subject: str, scale: str, chosen: set[float]) -> Plot:
    is_positive, scores = case
    finite = scores[np.isfinite(scores)]
    thresholds = np.linspace(finite.min(), finite.max(), len(_GRID))

    def share_below(own: Array) -> Array:
        return np.searchsorted(np.sort(own), thresholds) / len(own)

    def draw(axes: Axes) -> None:
        axes.plot(thresholds, 1 - share_below(scores[is_positive]), color=MAIN.colour)
        axes.plot(thresholds, share_below(scores[~is_positive]), color=ACCENT.colour)
        for threshold in chosen:
            axes.axvline(threshold, color=INK, linestyle="--", linewidth=1.2)
        axes.grid()

    legend = [Key("sensitivity", MAIN.colour, "▬"), Key("specificity", ACCENT.colour, "▬")]
    if chosen:
        legend.append(Key("decision_threshold", INK, "┆"))
    return Plot(f"Each threshold for {subject}", f"threshold on the {scale}", "share", draw, legend)
