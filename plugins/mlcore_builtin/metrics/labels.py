"""Metrics of predicted labels."""

import math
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

_share = partial(traits, tasks=["classification"], bounds=(0, 1), shown=False)


def _counts(actual: Array, predicted: Array) -> tuple[Array, Array, Array]:
    """For each class: its rows that were predicted right, all its rows, and its predictions."""
    claimed = np.bincount(predicted)
    support = np.bincount(actual, minlength=len(claimed))
    if len(claimed) < len(support):
        claimed = np.bincount(predicted, minlength=len(support))
    return np.bincount(actual, actual == predicted, len(support)), support, claimed


def _is_right(actual: Array, predicted: Array) -> Array:
    is_right: Array = actual == predicted
    return is_right


@_share(by_row=_is_right, shown=True)
def accuracy(actual: Array, predicted: Array) -> float:
    """The share of rows that were predicted right."""
    return np.count_nonzero(actual == predicted) / len(actual)


# Means over classes


def _recalls(actual: Array, predicted: Array) -> tuple[Array, Array]:
    """Each class's recall, which is 0 if it has no rows, and its number of rows."""
    support = np.bincount(actual)
    return np.bincount(actual, actual == predicted) / np.maximum(support, 1), support


def _classes_seen(actual: Array, predicted: Array) -> int:
    return int(np.count_nonzero(np.bincount(np.concatenate([actual, predicted]))))


def _balanced_accuracy_by_row(actual: Array, predicted: Array) -> Any:
    recalls, support = _recalls(actual, predicted)
    weights = len(actual) / np.count_nonzero(support) / support[actual]
    return weights * ((actual == predicted) - recalls[actual])


@_share(by_row=_balanced_accuracy_by_row, sample_size=balanced_size, shown=True)
def balanced_accuracy(actual: Array, predicted: Array) -> float:
    """The mean of the classes' recalls, so that a rare class counts as much as a common one."""
    recalls, support = _recalls(actual, predicted)
    return float(recalls.sum() / np.count_nonzero(support))


def _recall_macro_by_row(actual: Array, predicted: Array) -> Any:
    tested = np.count_nonzero(np.bincount(actual)) / _classes_seen(actual, predicted)
    return tested * _balanced_accuracy_by_row(actual, predicted)


@_share(by_row=_recall_macro_by_row, sample_size=balanced_size)
def recall_macro(actual: Array, predicted: Array) -> float:
    """The mean recall of the classes that occur or are predicted."""
    return float(_recalls(actual, predicted)[0].sum() / _classes_seen(actual, predicted))


@_share(
    by_row=lambda actual, predicted: _recall_macro_by_row(predicted, actual),
    sample_size=lambda actual, predicted: min(balanced_size(actual), balanced_size(predicted)),
)
def precision_macro(actual: Array, predicted: Array) -> float:
    """The mean precision of the classes that occur or are predicted."""
    return recall_macro(predicted, actual)


def _f1_scores(actual: Array, predicted: Array) -> tuple[Array, Array]:
    """Each class's F1 score, and its number of rows plus its number of predictions."""
    right, support, claimed = _counts(actual, predicted)
    sizes = support + claimed
    return 2 * right / np.maximum(sizes, 1), sizes


def _f1_macro_by_row(actual: Array, predicted: Array) -> Any:
    scores, sizes = _f1_scores(actual, predicted)
    is_right = actual == predicted
    changes = sum((is_right - scores[side]) / sizes[side] for side in (actual, predicted))
    return changes * (len(actual) / np.count_nonzero(sizes))


@_share(by_row=_f1_macro_by_row, sample_size=balanced_size, shown=lambda shares: len(shares) > 2)
def f1_macro(actual: Array, predicted: Array) -> float:
    """The mean F1 score of the classes that occur or are predicted."""
    scores, sizes = _f1_scores(actual, predicted)
    return float(scores.sum() / np.count_nonzero(sizes))


# Agreement beyond chance


def _agreement(actual: Array, predicted: Array) -> tuple[float, Array, Array]:
    """The accuracy less that of chance, and each class's share of the rows and the predictions."""
    right, support, claimed = _counts(actual, predicted)
    rows = len(actual)
    return float(right.sum() * rows - support @ claimed) / rows**2, support / rows, claimed / rows


def _mcc_by_row(actual: Array, predicted: Array) -> Any:
    gain, held, claimed = _agreement(actual, predicted)
    held_spread, claimed_spread = 1 - held @ held, 1 - claimed @ claimed
    if not held_spread * claimed_spread:
        return np.zeros(len(actual))
    change = (actual == predicted) - claimed[actual] - held[predicted]
    change += gain * (held[actual] / held_spread + claimed[predicted] / claimed_spread)
    return change / math.sqrt(held_spread * claimed_spread)


@_share(bounds=(-1, 1), by_row=_mcc_by_row, sample_size=balanced_size)
def mcc(actual: Array, predicted: Array) -> float:
    """Matthews' correlation between actual and predicted labels; guessing gives 0."""
    gain, held, claimed = _agreement(actual, predicted)
    spreads = (1 - held @ held) * (1 - claimed @ claimed)
    return min(max(gain / math.sqrt(spreads), -1.0), 1.0) if spreads else 0.0


def _kappa_by_row(actual: Array, predicted: Array) -> Any:
    gain, held, claimed = _agreement(actual, predicted)
    room = 1 - held @ claimed
    return ((actual == predicted) - (1 - gain / room) * (claimed[actual] + held[predicted])) / room


@_share(bounds=(-1, 1), by_row=_kappa_by_row, sample_size=balanced_size)
def kappa(actual: Array, predicted: Array) -> float | None:
    """Cohen's kappa: how much of the way from chance to perfect the accuracy has gone."""
    gain, held, claimed = _agreement(actual, predicted)
    room = float(1 - held @ claimed)
    return min(max(gain / room, -1.0), 1.0) if room else None


# Two classes


def _sensitivity_by_row(actual: Array, predicted: Array, positive: int) -> Any:
    among = actual == positive
    is_right = actual == predicted
    return among * (is_right - is_right[among].mean()) / among.mean()


@_share(by_row=_sensitivity_by_row, sample_size=positive_rows, shown=has_two_classes)
def sensitivity(actual: Array, predicted: Array, positive: int) -> float | None:
    """The share of the positive rows that were found; also called recall."""
    among = actual == positive
    return accuracy(actual[among], predicted[among]) if among.any() else None


@_share(
    by_row=lambda actual, predicted, positive: _sensitivity_by_row(actual, predicted, 1 - positive),
    sample_size=lambda actual, predicted, positive: positive_rows(actual, predicted, 1 - positive),
    shown=has_two_classes,
)
def specificity(actual: Array, predicted: Array, positive: int) -> float | None:
    """The share of the negative rows that were predicted negative."""
    return sensitivity(actual, predicted, 1 - positive)


@_share(
    by_row=lambda actual, predicted, positive: _sensitivity_by_row(predicted, actual, positive),
    sample_size=lambda actual, predicted, positive: positive_rows(predicted, actual, positive),
    shown=has_rare_class,
)
def precision(actual: Array, predicted: Array, positive: int) -> float | None:
    """The share of the positive predictions that were right."""
    return sensitivity(predicted, actual, positive)


def _f1_by_row(actual: Array, predicted: Array, positive: int) -> Any:
    mentions = np.add(actual == positive, predicted == positive, dtype=float)
    return mentions * ((actual == predicted) - f1(actual, predicted, positive)) / mentions.mean()


def _f1_size(actual: Array, predicted: Array, positive: int) -> int:
    return int(np.count_nonzero((actual == positive) | (predicted == positive)))


@_share(by_row=_f1_by_row, sample_size=_f1_size)
def f1(actual: Array, predicted: Array, positive: int) -> float | None:
    """The harmonic mean of the positive class's precision and sensitivity."""
    held, claimed = actual == positive, predicted == positive
    mentions = np.count_nonzero(held) + np.count_nonzero(claimed)
    return 2 * np.count_nonzero(held & claimed) / mentions if mentions else None


METRICS = (
    *(accuracy, balanced_accuracy, precision_macro, recall_macro, f1_macro, mcc, kappa),
    *(sensitivity, specificity, precision, f1),
)
