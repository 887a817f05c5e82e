"""Two-sided tests of paired differences in loss, and the correction for making many."""

import math
from functools import lru_cache

import numpy as np

from mlcore.dataset import Array

_RESAMPLES = 2000
_MOST_BLOCKS = 500
_MOST_EXACT_TESTS = 100


def mcnemar(differences: Array) -> float:
    """The exact test; a difference is 1 or -1 where just one of two models was right."""
    from scipy.special import bdtr

    ahead, behind = np.count_nonzero(differences > 0.5), np.count_nonzero(differences < -0.5)
    return min(1.0, 2 * float(bdtr(min(ahead, behind), ahead + behind, 0.5)))


def paired_t(differences: Array, variance_factor: float = 1) -> float:
    """Student's test that the differences average zero, with their variance times a factor."""
    count = len(differences)
    scaled = differences / (np.abs(differences).max() or 1.0)
    return _student(scaled.mean(), variance_factor * scaled.var(ddof=1) / count, count - 1)


def corrected_t(differences: Array, test_rows: float, train_rows: float) -> float:
    """Nadeau and Bengio's corrected resampled t-test on one difference for each fold."""
    return paired_t(differences, 1 + len(differences) * test_rows / train_rows)


def paired_bootstrap(differences: Array) -> float:
    """The studentised bootstrap of the mean difference, which stays calibrated on few rows."""
    # Many rows are resampled in interleaved blocks, so the cost does not grow with them.
    sums = np.bincount(np.arange(len(differences)) % _MOST_BLOCKS, differences)
    count = len(sums)
    if count < 2 or not sums.any():
        return 1.0
    sums = sums / np.abs(sums).max()
    mean, variance = sums.mean(), sums.var()
    weights, centred = _resampling_weights(count), sums - mean
    means = weights @ centred
    variances = weights @ centred**2 - means**2
    as_extreme = np.mean(means**2 * variance > mean**2 * variances)
    # Resampling cannot resolve the far tail, where Student's distribution takes over.
    return max(float(as_extreme), _student(mean, variance / (count - 1), count - 1))


def friedman(merits: Array) -> float:
    """Friedman's test that the columns, three or more, rank alike over the rows."""
    from scipy.stats import friedmanchisquare

    return float(friedmanchisquare(*merits.T).pvalue) if np.ptp(merits, axis=1).any() else 1.0


def wilcoxon(differences: Array) -> Array:
    """Wilcoxon's signed-rank test of each column."""
    from scipy import stats

    # With ties the exact test tries every pattern of signs, which is slow for very many columns.
    method = "auto" if differences.shape[1] <= _MOST_EXACT_TESTS else "asymptotic"
    # Rounding lets differences that are equal tie.
    differences = differences.round(12)
    p_values, differs = np.ones(differences.shape[1]), differences.any(axis=0)
    if differs.any():
        p_values[differs] = stats.wilcoxon(differences[:, differs], method=method).pvalue
    return p_values


def holm(p_values: Array, family: int) -> Array:
    """Holm's adjustment in a family of `family` tests, of which only these were worked out."""
    order = np.argsort(p_values, axis=None)
    stepped = p_values.ravel()[order] * (family - np.arange(p_values.size))
    adjusted = np.empty(p_values.size)
    adjusted[order] = np.minimum(np.maximum.accumulate(stepped), 1.0)
    return adjusted.reshape(p_values.shape)


def _student(mean: float, variance_of_mean: float, freedom: int) -> float:
    from scipy.special import stdtr

    if variance_of_mean <= 0:
        return float(mean == 0)
    return 2 * float(stdtr(freedom, -abs(mean) / math.sqrt(variance_of_mean)))


@lru_cache(maxsize=2)
def _resampling_weights(count: int) -> Array:
    """Each value's share of each resample; seeded, so that a comparison always reads the same."""
    draws = np.random.default_rng(0).integers(count, size=(_RESAMPLES, count))
    draws += count * np.arange(_RESAMPLES)[:, None]
    return np.bincount(draws.ravel(), minlength=draws.size).reshape(draws.shape) / count
