"""95% intervals for a run's metrics: how far each would move on other test rows.

All are in closed form, so they are the same every time and quick at any size. A row that was
scored several times counts once.
"""

import math
from statistics import NormalDist

import numpy as np

from mlcore.dataset import Array
from mlcore.storage.result import Result
from mlcore.storage.scored import borrow_predictions, scored_folds

Interval = tuple[float, float]
_UPPER = 0.975
_Z = NormalDist().inv_cdf(_UPPER)


def intervals(result: Result) -> dict[str, Interval]:
    """`(low, high)` by metric.

    Empty where no interval would be honest: for a failed run, a score on training rows, a single
    test row, or grouped rows in a single fold.
    """
    evaluation = result.evaluation
    if result.error or evaluation["on_training_rows"] or evaluation["distinct_rows"] < 2:
        return {}
    found = _for_classes(result) if result.confusion else _for_numbers(result)
    return _widened_to_folds(found, result) if evaluation["grouped"] else found


def _for_classes(result: Result) -> dict[str, Interval]:
    """Wilson's interval; a mean over classes takes the row count that its variance amounts to."""
    assert result.confusion
    rows = result.evaluation["distinct_rows"]
    counts = np.array(result.confusion["matrix"], float)
    counts *= rows / counts.sum()
    tested = counts.sum(axis=1) > 0
    seen = tested | (counts.sum(axis=0) > 0)
    counts = _smoothed(counts[np.ix_(seen, seen)])
    recall = _rows_behind_recall(counts[tested[seen]].sum(axis=1), counts.diagonal()[tested[seen]])
    sizes = {
        "accuracy": rows,
        "balanced_accuracy": recall,
        "precision_macro": _rows_behind_recall(counts.sum(axis=0), counts.diagonal()),
        "recall_macro": recall,
        "f1_macro": _rows_behind_f1(counts),
    }
    return {name: _wilson(result.metrics[name] or 0.0, min(n, rows)) for name, n in sizes.items()}


def _smoothed(counts: Array) -> Array:
    """Add two right and two wrong rows, spread evenly, so that a perfect class still varies."""
    classes = len(counts)
    right = np.eye(classes)
    return counts + 2 * right / classes + 2 * (1 - right) / max(classes * (classes - 1), 1)


def _rows_behind_recall(rows: Array, right: Array) -> float:
    shares = right / rows
    return _rows_behind(shares, np.sum(shares * (1 - shares) / rows))


def _rows_behind_f1(counts: Array) -> float:
    sizes = counts.sum(axis=0) + counts.sum(axis=1)
    f1 = 2 * counts.diagonal() / sizes
    # What one more row in each cell would add to the sum of the classes' scores.
    slopes = np.diag(2 / sizes) - np.add.outer(f1 / sizes, f1 / sizes)
    return _rows_behind(f1, np.sum(counts * slopes**2))


def _rows_behind(scores: Array, variance_of_sum: float) -> float:
    """How many rows would give a plain proportion the variance that the scores' mean has."""
    mean, variance = scores.mean(), variance_of_sum / len(scores) ** 2
    return float(mean * (1 - mean) / variance) if variance and mean < 1 else math.inf


def _wilson(share: float, rows: float) -> Interval:
    centre = share + _Z**2 / (2 * rows)
    half = _Z * math.sqrt(share * (1 - share) / rows + (_Z / (2 * rows)) ** 2)
    low, high = ((centre + side * half) / (1 + _Z**2 / rows) for side in (-1, 1))
    return max(0.0, min(low, share)), min(1.0, max(high, share))


def _for_numbers(result: Result) -> dict[str, Interval]:
    """The delta method on the logarithm of each mean error, whose distribution is skewed."""
    predictions = borrow_predictions(result)
    repeats = np.bincount(predictions.row)
    scored = repeats > 0

    def relative(sizes: Array, power: int) -> Array:
        """Each distinct row's mean of `sizes ** power`, over the mean of all."""
        if not sizes.any():
            return np.zeros(np.count_nonzero(scored))
        sums = np.bincount(predictions.row, (sizes / sizes.max()) ** power)
        means: Array = sums[scored] / repeats[scored]
        return means / float(means.mean())

    def factor(influence: Array) -> float:
        return math.exp(_margin(influence, len(influence)))

    errors = np.abs(predictions.actual - predictions.predicted)
    squared = relative(errors, 2)
    spread = relative(np.abs(predictions.actual - predictions.actual.mean()), 2)
    r2, rmse, mae = (result.metrics[name] or 0.0 for name in ("r2", "rmse", "mae"))
    by_r2, by_rmse, by_mae = map(factor, (squared - spread, squared / 2, relative(errors, 1)))
    return {
        "r2": (1 - (1 - r2) * by_r2, 1 - (1 - r2) / by_r2),
        "rmse": (rmse / by_rmse, rmse * by_rmse),
        "mae": (mae / by_mae, mae * by_mae),
    }


def _widened_to_folds(found: dict[str, Interval], result: Result) -> dict[str, Interval]:
    """Grouped rows are not independent, so the spread between folds has a say too."""
    folds = scored_folds(result)
    repeats = sum(fold["test"] for fold in folds) / result.evaluation["distinct_rows"]
    independent = round(len(folds) / repeats)
    widened = {}
    for name, (low, high) in found.items():
        scores, value = [fold["metrics"][name] for fold in folds], result.metrics[name]
        if independent > 1 and value is not None and None not in scores:
            margin = _margin(np.array(scores), independent)
            floor = -math.inf if name == "r2" else 0.0
            ceiling = math.inf if name in ("rmse", "mae") else 1.0
            low, high = min(low, value - margin), max(high, value + margin)
            widened[name] = (max(low, floor), min(high, ceiling))
    return widened


def _margin(values: Array, independent: int) -> float:
    """Half the width of Student's interval for the mean."""
    from scipy.special import stdtrit

    return float(stdtrit(independent - 1, _UPPER) * values.std(ddof=1) / math.sqrt(independent))
