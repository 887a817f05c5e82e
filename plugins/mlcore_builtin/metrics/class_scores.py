"""Metrics of class scores: how well they rank the rows, and how true they are as probabilities."""

import math
from collections.abc import Iterator
from functools import partial
from typing import Any

import numpy as np

from mlcore import Array, traits
from mlcore_builtin.metrics._classes import (
    balanced_size,
    has_rare_class,
    has_two_classes,
    positive_rows,
)

_ranking = partial(traits, tasks=["classification"], bounds=(0, 1), per_fold=True)
_loss = partial(
    traits, tasks=["classification"], bounds=(0, math.inf), lower_is_better=True, shown=False
)
_LEAST_PROBABILITY = np.finfo(float).eps


def _each_against_the_rest(actual: Array, class_scores: Array) -> Iterator[tuple[Array, Array]]:
    """Which rows have a class, and their scores for it; of two classes, one says all."""
    present = np.flatnonzero(np.bincount(actual))
    if len(present) > 1:
        for label in present[1:] if class_scores.shape[1] == 2 else present:
            yield actual == label, class_scores[:, label]


def _share_beaten(scores: Array, others: Array) -> Any:
    """The share of the others that lie below each score; a tie counts half."""
    others = np.sort(others)
    return (others.searchsorted(scores) + others.searchsorted(scores, "right")) / (2 * len(others))


def _roc_auc_by_row(actual: Array, class_scores: Array) -> Array:
    """DeLong's placement values."""
    changes, classes = np.zeros(len(actual)), 0
    for is_own, scores in _each_against_the_rest(actual, class_scores):
        own, rest = scores[is_own], scores[~is_own]
        wins = _share_beaten(own, rest)
        area = wins.sum() / len(own)
        changes[is_own] += (wins - area) / len(own)
        changes[~is_own] += (1 - _share_beaten(rest, own) - area) / len(rest)
        classes += 1
    return changes * (len(actual) / classes)


@_ranking(
    by_row=_roc_auc_by_row,
    # Scores that know nothing give the variance of a share of this many rows.
    sample_size=lambda actual, _: 0.75 * balanced_size(actual),
    shown=lambda shares: has_two_classes(shares) or has_rare_class(shares),
)
def roc_auc(actual: Array, class_scores: Array) -> float | None:
    """The chance that a class's row outscores another row for that class; guessing gives 0.5."""
    # In order, the scores are found several times as quickly.
    areas = [
        _share_beaten(np.sort(scores[is_own]), scores[~is_own]).mean()
        for is_own, scores in _each_against_the_rest(actual, class_scores)
    ]
    return float(sum(areas) / len(areas)) if areas else None


def _precisions(is_positive: Array, scores: Array) -> tuple[Array, Array, Array]:
    """The positive rows' scores in rising order; the rows from each up, and their precision."""
    thresholds = np.sort(scores[is_positive])
    claimed = len(scores) - np.sort(scores).searchsorted(thresholds)
    return thresholds, claimed, (len(thresholds) - thresholds.searchsorted(thresholds)) / claimed


def _average_precision_by_row(actual: Array, class_scores: Array, positive: int) -> Any:
    is_positive, scores = actual == positive, class_scores[:, positive]
    thresholds, claimed, precisions = _precisions(is_positive, scores)
    # A row moves the precision at each threshold that it passes, and a positive one adds its own.
    passed = thresholds.searchsorted(scores, "right")
    gains, costs = (np.append(0, np.cumsum(part / claimed))[passed] for part in (1, precisions))
    own = precisions[passed - 1] - precisions.mean()
    return (is_positive * (own + gains) - costs) / is_positive.mean()


@_ranking(by_row=_average_precision_by_row, sample_size=positive_rows, shown=has_rare_class)
def average_precision(actual: Array, class_scores: Array, positive: int) -> float | None:
    """The area under the precision-recall curve; guessing gives the positive class's share."""
    if not np.ptp(actual):
        return None
    return float(_precisions(actual == positive, class_scores[:, positive])[2].mean())


def _surprises(actual: Array, probabilities: Array) -> Any:
    own = probabilities[np.arange(len(actual)), actual]
    return -np.log(own.clip(_LEAST_PROBABILITY, 1 - _LEAST_PROBABILITY))


@_loss(by_row=_surprises)
def log_loss(actual: Array, probabilities: Array) -> float:
    """The mean negative logarithm of the actual class's probability; it punishes sure mistakes."""
    return float(_surprises(actual, probabilities).mean())


def _squared_distances(actual: Array, probabilities: Array) -> Any:
    own = probabilities[np.arange(len(actual)), actual]
    if probabilities.shape[1] == 2:
        return (1 - own) ** 2
    return (np.einsum("ij,ij->i", probabilities, probabilities) - own**2) + (1 - own) ** 2


@_loss(by_row=_squared_distances)
def brier(actual: Array, probabilities: Array) -> float:
    """The mean squared error of the probabilities."""
    return float(_squared_distances(actual, probabilities).mean())


METRICS = (roc_auc, average_precision, log_loss, brier)
