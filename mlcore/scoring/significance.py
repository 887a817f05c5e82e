"""Two-sided tests of paired differences, and the correction for making many."""

import math

import numpy as np

from mlcore.dataset import Array

_MOST_EXACT_TESTS = 100


def mcnemar(differences: Array) -> float:
    """The exact test; a difference is 1 or -1 where just one of two models was right."""
    from scipy.special import bdtr

    ahead, behind = np.count_nonzero(differences > 0.5), np.count_nonzero(differences < -0.5)
    return min(1.0, 2 * float(bdtr(min(ahead, behind), ahead + behind, 0.5)))


def paired_t(differences: Array, variance_factor: float = 1, added_variance: float = 0) -> float:
    """Student's test that the differences average zero, with the variance of their mean enlarged.

    Where a few large differences make up most of the variance, it is itself uncertain, so the
    degrees of freedom are Satterthwaite's.
    """
    from scipy.special import stdtr

    count, scale = len(differences), float(np.abs(differences).max()) or 1.0
    mean = float((differences / scale).mean())
    squares = (differences / scale - mean) ** 2
    variance = squares.sum() / (count * (count - 1)) + added_variance / scale / scale
    if not variance:
        return float(mean == 0)
    freedom = count - 1.0
    if unevenness := squares.var():
        freedom = min(freedom, 2 * count * squares.mean() ** 2 / unevenness)
    return 2 * float(stdtr(freedom, -abs(mean) / math.sqrt(variance_factor * variance)))


def corrected_t(differences: Array, test_rows: float, train_rows: float) -> float:
    """Nadeau and Bengio's corrected resampled t-test on one difference for each fold."""
    return paired_t(differences, 1 + len(differences) * test_rows / train_rows)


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
