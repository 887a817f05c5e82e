"""A metric's 95% interval: how far its value would move on other rows."""

import math
from statistics import NormalDist

import numpy as np

from mlcore.dataset import Array
from mlcore.scoring.metrics import Metric
from mlcore.scoring.scored_rows import ScoredRows

Interval = tuple[float, float]
_UPPER = 0.975
_LARGEST_EXPONENT = 20
_Z = NormalDist().inv_cdf(_UPPER)


def interval(metric: Metric, scored: ScoredRows, value: float) -> Interval | None:
    """None where there are too few independent rows to tell."""
    values = metric.pseudo_values(scored, value)
    if values is None or not np.isfinite(values).all():
        return None
    deviations, (least, most) = values - value, metric.bounds
    if math.isfinite(least) and math.isfinite(most):
        span = most - least
        share = min(max((value - least) / span, 0), 1)
        low, high = _for_share(share, deviations / span, metric.effective_rows(scored), scored)
        return min(least + span * low, value), max(least + span * high, value)
    stretch = max(math.sqrt(scored.variance_factor), _allowance_for_outliers(scored))
    if math.isinf(least) and math.isinf(most):
        size = float(np.abs(deviations).max()) or 1.0
        margin = stretch * size * _margin(deviations / size)
        return value - margin, value + margin
    # A mean error is skewed, and its logarithm much less so.
    bound = least if math.isfinite(least) else most
    distance = value - bound
    margin = min(_margin(deviations / distance), _LARGEST_EXPONENT) if distance else 0.0
    near, far = math.exp(-stretch * margin), 1 + stretch * math.expm1(margin)
    low, high = sorted((bound + distance * near, bound + distance * far))
    return low, high


def _allowance_for_outliers(scored: ScoredRows) -> float:
    """A sample that happens to lack the rare huge errors looks both better and surer than it is.

    The allowance was chosen with benchmarks/simulation.py, and fades as the rows grow.
    """
    return 1 + 0.49 * min(1, math.sqrt(500 / scored.distinct_rows))


def _for_share(share: float, deviations: Array, most: float, scored: ScoredRows) -> Interval:
    """Wilson's interval, on the effective sample size."""
    count = len(deviations)
    variance = float(deviations @ deviations) / count**2
    if variance > 1e-24 and 0 < share < 1:
        size = min(share * (1 - share) / variance, most)
    else:
        # Rows that all agree say nothing of how alike a group's rows are, so a group counts once.
        size = min(most, scored.units)
    if count < scored.distinct_rows:
        size *= (_Z / _student(count - 1)) ** 2 * (count - 1) / count
    return _wilson(share, size / scored.variance_factor)


def _wilson(share: float, rows: float) -> Interval:
    if not rows:
        return 0.0, 1.0
    centre = share + _Z**2 / (2 * rows)
    half = _Z * math.sqrt(share * (1 - share) / rows + (_Z / (2 * rows)) ** 2)
    low, high = ((centre + side * half) / (1 + _Z**2 / rows) for side in (-1, 1))
    return max(0.0, low), min(1.0, high)


def _margin(deviations: Array) -> float:
    """Half the width of Student's interval for a mean."""
    count = len(deviations)
    variance = float(deviations @ deviations) / (count * (count - 1))
    return _student(count - 1) * math.sqrt(variance)


def _student(freedom: float) -> float:
    from scipy.special import stdtrit

    return float(stdtrit(freedom, _UPPER))
