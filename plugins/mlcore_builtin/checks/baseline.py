"""Whether a score beats always guessing the most frequent class, or the mean."""

import math

import numpy as np

from mlcore import Dataset, Evaluation, Result

_ONE_SIDED_95 = 1.645


def no_better_than_baseline(data: Dataset, evaluation: Evaluation, result: Result) -> list[str]:
    """A note when the headline score is no better than the baseline's on the same splits."""
    score, rows = result.score, len(data)
    if score is None:
        return []
    if data.schema.task == "regression":
        guess, baseline = "the mean", _mean_r2(data, evaluation)
        to_beat = max(baseline, 0)
    else:
        guess = "the most frequent class"
        baseline, tested = _majority_accuracy(data, evaluation)
        noise = math.sqrt(baseline * (1 - baseline) / min(tested, rows))
        to_beat = baseline + _ONE_SIDED_95 * noise
    has_parameters = len(result.config["model"]) > 1
    is_the_baseline = not has_parameters and (
        evaluation.is_leave_one_out or math.isclose(score, baseline, abs_tol=1e-9)
    )
    if score > to_beat or (is_the_baseline and score <= baseline + 1e-9):
        return []
    beyond = ", beyond chance" if score > baseline + 1e-9 else ""
    return [
        f"The {result.headline} of {score:z.3f} is no better than the baseline{beyond}: always "
        f"guessing {guess} (model=baseline) gets {baseline:z.3f}. Check the target, or try "
        "another model= or features=."
    ]


def _majority_accuracy(data: Dataset, evaluation: Evaluation) -> tuple[float, int]:
    """The pooled accuracy, and how many predictions it counts."""
    y = data.y
    if evaluation.is_leave_one_out:
        # Leaving a row out tips a tie against its class, which would set the bar at zero.
        return np.bincount(y).max() / len(y), len(y)
    scored = [split for split in evaluation.splits if split.scored]
    hits = np.concatenate([y[s.test] == np.bincount(y[s.train]).argmax() for s in scored])
    return float(hits.mean()), len(hits)


def _mean_r2(data: Dataset, evaluation: Evaluation) -> float:
    y = data.y
    if evaluation.is_leave_one_out:
        return 1 - (len(y) / (len(y) - 1)) ** 2
    scored = [split for split in evaluation.splits if split.scored]
    actual = np.concatenate([y[split.test] for split in scored])
    guessed = np.concatenate([np.full(len(s.test), y[s.train].mean()) for s in scored])
    if not (span := np.ptp(actual)):
        return 0.0
    return float(1 - np.mean(((actual - guessed) / span) ** 2) / np.var(actual / span))
