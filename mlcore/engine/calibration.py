"""Curves that turn a model's class scores into probabilities, kept as plain numbers."""

from typing import Literal, TypedDict

import numpy as np

from mlcore.dataset import Array
from mlcore.scoring.prediction import Prediction

_SHRINK = 1e-3
"""Keeps the log odds of a probability of 0 or 1, such as a unanimous vote, finite."""


class Calibration(TypedDict):
    method: Literal["sigmoid", "isotonic"]
    curves: list[Array]
    """For each class: a slope and an intercept, or the x and the y of a curve's corners.

    Of two classes, only the second has one.
    """


def fit_calibration(
    method: Literal["sigmoid", "isotonic"], actual: Array, held_out: Prediction
) -> Calibration:
    fit = _fit_sigmoid if method == "sigmoid" else _fit_isotonic
    curves = []
    for code, scores in _scores_by_class(held_out).items():
        # A fold that lacked a class has no score for it.
        known = np.isfinite(scores)
        curves.append(fit(np.where(known, scores, scores[known].min(initial=0)), actual == code))
    return {"method": method, "curves": curves}


def calibrated(calibration: Calibration, prediction: Prediction) -> Prediction:
    """With calibrated probabilities, and the likeliest class by them."""
    from scipy.special import expit

    columns = []
    pairs = zip(_scores_by_class(prediction).values(), calibration["curves"], strict=True)
    for scores, curve in pairs:
        known = np.isfinite(scores)
        x = np.where(known, scores, 0)
        is_sigmoid = calibration["method"] == "sigmoid"
        shares = expit(curve[0] * x + curve[1]) if is_sigmoid else np.interp(x, curve[0], curve[1])
        columns.append(np.where(known, shares, scores > 0))
    if len(columns) == 1:
        columns.insert(0, 1 - columns[0])
    shares = np.column_stack(columns)
    shares[~shares.any(axis=1)] = 1
    shares /= shares.sum(axis=1, keepdims=True)
    return Prediction(shares.argmax(axis=1), shares)


def _scores_by_class(prediction: Prediction) -> dict[int, Array]:
    scores = prediction.class_scores
    assert scores is not None
    if prediction.are_probabilities:
        scores = np.log((scores + _SHRINK) / (1 - scores + _SHRINK))
    return {1: scores[:, 1]} if scores.shape[1] == 2 else dict(enumerate(scores.T))


def _fit_sigmoid(scores: Array, is_class: Array) -> Array:
    """Platt's method, whose targets stop short of 0 and 1 so that the slope stays finite."""
    from sklearn.linear_model import LogisticRegression

    members, others = np.count_nonzero(is_class), np.count_nonzero(~is_class)
    targets = np.where(is_class, (members + 1) / (members + 2), 1 / (others + 2))
    unit = scores.std() or 1.0
    model = LogisticRegression(C=1e12, tol=1e-8).fit(
        np.tile(scores / unit, 2)[:, None],
        np.repeat([1, 0], len(scores)),
        np.concatenate([targets, 1 - targets]),
    )
    return np.array([model.coef_[0, 0] / unit, model.intercept_[0]])


def _fit_isotonic(scores: Array, is_class: Array) -> Array:
    from sklearn.isotonic import IsotonicRegression

    model = IsotonicRegression().fit(scores, is_class)
    return np.array([model.X_thresholds_, model.y_thresholds_])
