"""Whether a model beats always guessing the most frequent class, or the mean."""

import math

import numpy as np

from mlcore import Array, Dataset, Evaluation, Metric, Prediction, Result
from mlcore_builtin.metrics.class_scores import roc_auc

_ONE_SIDED = 1.645 / 1.96
"""How far a one-sided 95% bound lies from a score, as a share of the way to its interval's end."""
_FEW_FOUND = 0.1
_WELL = 0.7


def no_better_than_baseline(
    data: Dataset, evaluation: Evaluation, metric: Metric, result: Result
) -> str | None:
    """A note when the ranking metric is no better than the baseline's on the same splits."""
    if result.score is None or result.merit is None:
        return None
    if advice := _threshold_advice(data, result):
        return advice
    actual, guesses, folds = _guesses(data, evaluation, with_scores=metric.needs != "predicted")
    to_beat = baseline = metric.merit(actual, guesses, folds)
    rounding = 1e-9 * abs(baseline) or 1e-9
    if not data.schema.classes:
        to_beat = max(baseline, metric.merit(actual, _mean(actual, len(actual)), folds))
    elif math.isfinite(metric.bounds[1]) and (ends := result.intervals.get(metric.name)):
        to_beat += _ONE_SIDED * abs(result.score - ends[metric.lower_is_better])
    # A model without parameters that gets the baseline's score is taken to be the baseline. Left
    # out one at a time, the real baseline can do worse than the one here.
    lead = result.merit - baseline
    scores_alike = (lead if evaluation.is_leave_one_out else abs(lead)) <= rounding
    is_the_baseline = len(result.config["model"]) == 1 and scores_alike
    if result.merit > to_beat or is_the_baseline:
        return None
    guess = "the most frequent class" if data.schema.classes else "the mean"
    beyond = ", beyond chance" if lead > rounding else ""
    # An error is in the target's unit, which may be very small.
    digits = ".3g" if metric.lower_is_better and result.score < 0.01 else "z.3f"
    guessed = -baseline if metric.lower_is_better else baseline
    return (
        f"The {metric.name} of {result.score:{digits}} is no better than the baseline{beyond}: "
        f"always guessing {guess} (model=baseline) gets {guessed:{digits}}. Check the target, or "
        "try another model= or features=."
    )


def _threshold_advice(data: Dataset, result: Result) -> str | None:
    """For a model that ranks the rows well, yet hardly ever predicts the rarer of two classes."""
    made = result.predictions
    if len(result.per_class) != 2 or made.class_scores is None:
        return None
    rare = min(result.per_class, key=lambda figures: figures["support"])
    if rare["recall"] >= _FEW_FOUND or result.config["decision_threshold"] is not None:
        return None
    name = roc_auc.__name__
    # Leave-one-out has no value of its own. The pooled one errs low, so it is safe to go by.
    is_second = made.actual == data.schema.classes[1]
    area = result.metrics.get(name) or roc_auc(is_second.astype(int), made.class_scores) or 0.0
    if result.intervals.get(name, [area - 0.1])[0] <= 0.5:
        return None
    found = round(rare["recall"] * rare["support"])
    how = "well" if area >= _WELL else "better than chance"
    return (
        f"The model ranks rows {how} ({name} {area:.3f}), but it "
        f"{'hardly ever' if found else 'never'} predicts {rare['label']}: it finds {found:,} of "
        f"{rare['support']:,}. Add decision_threshold=auto to find more, at the cost of more "
        "false alarms."
    )


def _guesses(
    data: Dataset, evaluation: Evaluation, with_scores: bool
) -> tuple[Array, Prediction, Array | None]:
    """The actual values, the baseline's predictions of them, and the folds' numbers."""
    y, classes = data.y, len(data.schema.classes)

    def guess(trained: Array, rows: int) -> Prediction:
        if not classes:
            return _mean(trained, rows)
        shares = np.bincount(trained, minlength=classes) / len(trained)
        scores = np.broadcast_to(shares, (rows, classes)) if with_scores else None
        return Prediction(np.full(rows, shares.argmax()), scores)

    if evaluation.is_leave_one_out:
        # Leaving a row out tips a tie against its class, which would set the bar at zero.
        return y, guess(y, len(y)) if classes else Prediction((y.sum() - y) / (len(y) - 1)), None
    splits = [split for split in evaluation.splits if split.scored]
    return (
        np.concatenate([y[split.test] for split in splits]),
        Prediction.join([guess(y[split.train], len(split.test)) for split in splits]),
        np.repeat(range(len(splits)), [len(split.test) for split in splits]),
    )


def _mean(values: Array, rows: int) -> Prediction:
    return Prediction(np.full(rows, values.mean()))
