from collections.abc import Sequence
from itertools import pairwise
from typing import Any, Self

import numpy as np
from sklearn.base import BaseEstimator, ClassifierMixin, clone
from sklearn.utils import Tags
from sklearn.utils.validation import check_is_fitted, validate_data

import mlcore
from mlcore_builtin.centring import centre, normalise
from mlcore_builtin.estimators._fitting import learn_classes
from mlcore_builtin.estimators._naming import class_names, column_names, number, shorten

# A later feature must separate the classes better by this much, so that rounding breaks no tie.
_LEAD = 1e-10
_CONSTANT = -1.0
_ROUNDING = 1e-13


class NearestMean(ClassifierMixin, BaseEstimator):
    """Give a row the class whose training mean is nearest on one feature.

    `feature` is a column's name or position; by default, the first with the highest ANOVA F. A row
    midway gets the smaller class. `columns` and `labels` give names to columns and integer classes.
    """

    reads_calendar = True

    def __init__(
        self,
        feature: int | str | None = None,
        columns: tuple[str, ...] = (),
        labels: tuple[str, ...] = (),
    ) -> None:
        self.feature = feature
        self.columns = columns
        self.labels = labels

    def fit(self, X: Any, y: Any) -> Self:
        X, codes = learn_classes(self, X, y)
        candidates = self._candidates()
        self.feature_, best = candidates[0], -np.inf
        for feature in candidates:
            separation = _separation(X[:, feature], codes)
            if separation > best + _LEAD:
                self.feature_, best = feature, separation
        column = X[:, self.feature_].astype(np.float64)
        self.means_, self.range_ = _class_means(column, codes), float(np.ptp(column))
        return self

    def _candidates(self) -> list[int]:
        if self.feature is None:
            return list(range(self.n_features_in_))
        schema = mlcore.Schema(columns=column_names(self))
        return [schema.column_index(self.feature, "model.feature")]

    def predict(self, X: Any) -> mlcore.Array:
        return self.predict_with_scores(X).values

    def decision_function(self, X: Any) -> mlcore.Array:
        """How much nearer each class is than its nearest rival; of two, only for the second."""
        leads = np.asarray(self.predict_with_scores(X).class_scores)
        return leads[:, 1] if len(self.classes_) == 2 else leads

    def predict_with_scores(self, X: Any) -> mlcore.Prediction:
        check_is_fitted(self)
        column = validate_data(self, X, reset=False)[:, self.feature_]
        # A model saved in format 1 has no range.
        return self._decide(np.abs(column[:, None] - self.means_), getattr(self, "range_", 1.0))

    def _decide(self, distances: mlcore.Array, unit: mlcore.Array | float) -> mlcore.Prediction:
        """Scores compare squared distances, which keep ranking rows beyond the outermost means."""
        nearest = distances.argmin(axis=1)
        squares = np.square(distances / np.where(unit, unit, 1))
        least = np.sort(squares, axis=1)[:, :2]
        is_nearest = np.arange(len(self.classes_)) == nearest[:, None]
        leads = np.where(is_nearest, least[:, -1:], least[:, :1]) - squares
        return mlcore.Prediction(self.classes_[nearest], leads, are_probabilities=False)

    def predict_left_out(
        self, left_out: mlcore.LeftOut, variants: Sequence[Self]
    ) -> tuple[list[mlcore.Prediction], mlcore.Array]:
        """Take each row back out of the sums that choose the feature and give the means."""
        model = clone(self)
        X, codes = learn_classes(model, left_out.X, left_out.y)
        chosen, best = np.zeros(len(X), np.intp), np.full(len(X), -np.inf)
        doubtful = np.zeros(len(X), bool)
        for feature in mlcore.progress(model._candidates(), "Trying features"):
            separation = _separation_without_each_row(X[:, feature], codes)
            lead = separation - best
            doubtful |= np.abs(lead - _LEAD) < _LEAD / 10
            chosen[lead > _LEAD] = feature
            np.copyto(best, separation, where=lead > _LEAD)
        distances, ranges = np.empty((len(X), len(model.classes_))), np.empty((len(X), 1))
        for feature in np.unique(chosen):
            rows, column = np.flatnonzero(chosen == feature), X[:, feature].astype(np.float64)
            distances[rows], ranges[rows] = _distances_without(rows, column, codes), np.ptp(column)
            # The range shrinks without the only row at either end.
            ordered = np.sort(column)
            doubtful[rows] |= (column[rows] < ordered[1]) | (column[rows] > ordered[-2])
            if left_out.scale is not None:
                # Rescaling changes only the rounding, which can settle a tie.
                spread = np.ptp(np.sort(distances[rows], axis=1)[:, :2], axis=1)
                doubtful[rows] |= spread < _ROUNDING * np.abs(column).max()
        prediction = model._decide(distances, ranges)[left_out.rows]
        return [prediction] * len(variants), doubtful[left_out.rows]

    def describe(self) -> dict[str, Any]:
        check_is_fitted(self)
        column, labels = column_names(self)[self.feature_], class_names(self.classes_, self.labels)
        means, winners = np.unique(self.means_, return_index=True)
        cuts = [float(low / 2 + high / 2) for low, high in pairwise(means)]
        lines = [
            f"{column} {'<=' if lower < upper else '<'} {number(cut)} -> {labels[lower]}"
            for cut, (lower, upper) in zip(cuts, pairwise(winners), strict=True)
        ]
        lines.append(f"{'otherwise' if cuts else 'always'} {labels[winners[-1]]}")
        return {
            "feature": self.feature_,
            "column": column,
            "means": dict(zip(labels, self.means_.tolist(), strict=True)),
            "thresholds": [{"feature": self.feature_, "value": cut} for cut in cuts],
            "text": shorten(lines, "classes"),
        }

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.classifier_tags.poor_score = True
        return tags


def _mean(values: mlcore.Array) -> float:
    return float(centre(values[:, None])[1][0])


def _class_means(column: mlcore.Array, codes: mlcore.Array) -> mlcore.Array:
    """Each from its own rows alone, so that a row of another class changes not even a last bit."""
    return np.array([_mean(column[codes == code]) for code in range(codes.max() + 1)])


def _deviations(
    column: mlcore.Array, codes: mlcore.Array
) -> tuple[mlcore.Array, mlcore.Array] | None:
    """From the overall mean, scaled to unit length, and from the class means; None if constant."""
    centred, _ = centre(column[:, None])
    if normalise(centred)[0] == 0:
        return None
    overall = centred[:, 0]
    means = np.bincount(codes, overall) / np.maximum(np.bincount(codes), 1)
    return overall, overall - means[codes]


def _separation(column: mlcore.Array, codes: mlcore.Array) -> float:
    """The share of variance between classes. It ranks features as F does, and is never infinite."""
    deviations = _deviations(column, codes)
    return _CONSTANT if deviations is None else float(1 - np.square(deviations[1]).sum())


def _separation_without_each_row(column: mlcore.Array, codes: mlcore.Array) -> mlcore.Array:
    deviations = _deviations(column, codes)
    if deviations is None:
        return np.full(len(codes), _CONSTANT)
    overall, within = np.square(deviations)
    sizes = np.bincount(codes)
    total_left = 1 - overall * (len(codes) / (len(codes) - 1))
    within_left = within.sum() - within * (sizes / np.maximum(sizes - 1, 1))[codes]
    separation: mlcore.Array = 1 - within_left / np.maximum(total_left, 0.25)
    # Taking out most of the variance leaves mostly rounding. At most two rows hold that much.
    for row in np.flatnonzero(total_left < 0.25):
        separation[row] = _separation(np.delete(column, row), np.delete(codes, row))
    return separation


def _distances_without(
    rows: mlcore.Array, column: mlcore.Array, codes: mlcore.Array
) -> mlcore.Array:
    """From each of `rows` to each class mean, once that row is out of its own class's."""
    means, sizes = _class_means(column, codes), np.bincount(codes)
    own, each = codes[rows], np.arange(len(rows))
    distances = np.abs(column[rows, None] - means)
    to_own = distances[each, own] * (sizes / np.maximum(sizes - 1, 1))[own]
    distances[each, own] = np.inf
    # Where rounding could decide, work the mean out as a fit would. A constant class has none.
    reach = np.zeros(len(means))
    np.maximum.at(reach, codes, np.abs(column - means[codes]))
    rounding = _ROUNDING * (reach + np.abs(means)) * (reach > 0)
    for i in np.flatnonzero(np.abs(to_own - distances.min(axis=1)) < rounding[own]):
        classmates = codes == own[i]
        classmates[rows[i]] = False
        to_own[i] = abs(column[rows[i]] - _mean(column[classmates]))
    distances[each, own] = to_own
    return np.asarray(distances)
