from itertools import pairwise
from typing import Any, Self

import numpy as np
from sklearn.base import BaseEstimator, ClassifierMixin, clone
from sklearn.utils import Tags
from sklearn.utils.validation import check_is_fitted, validate_data

import mlcore
from mlcore_builtin.centring import centre, normalise
from mlcore_builtin.estimators._fitting import learn_classes, refit_doubtful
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
        self.means_ = _class_means(X[:, self.feature_], codes)
        return self

    def _candidates(self) -> list[int]:
        if self.feature is None:
            return list(range(self.n_features_in_))
        schema = mlcore.Schema(columns=column_names(self))
        return [schema.column_index(self.feature, "model.feature")]

    def predict(self, X: Any) -> mlcore.Array:
        check_is_fitted(self)
        column = validate_data(self, X, reset=False)[:, self.feature_]
        return np.asarray(self.classes_[np.abs(column[:, None] - self.means_).argmin(axis=1)])

    def leave_one_out(self, X: Any, y: Any) -> mlcore.Array | None:
        """Take each row back out of the sums that choose the feature and give the means."""
        model = clone(self)
        X, codes = learn_classes(model, X, y)
        if len(X) < 2:
            return None
        chosen, best = np.zeros(len(X), np.intp), np.full(len(X), -np.inf)
        doubtful = np.zeros(len(X), bool)
        for feature in mlcore.progress(model._candidates(), "Trying features"):
            separation = _separation_without_each_row(X[:, feature], codes)
            lead = separation - best
            doubtful |= np.abs(lead - _LEAD) < _LEAD / 10
            chosen[lead > _LEAD] = feature
            np.copyto(best, separation, where=lead > _LEAD)
        nearest = np.empty_like(codes)
        for feature in np.unique(chosen):
            rows = np.flatnonzero(chosen == feature)
            nearest[rows] = _nearest_without(rows, X[:, feature].astype(np.float64), codes)
        return refit_doubtful(self, X, model.classes_[codes], model.classes_[nearest], doubtful)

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


def _nearest_without(rows: mlcore.Array, column: mlcore.Array, codes: mlcore.Array) -> mlcore.Array:
    """The nearest class of each of `rows`, once that row is out of its own class's mean."""
    means, sizes = _class_means(column, codes), np.bincount(codes)
    own, each = codes[rows], np.arange(len(rows))
    distances = np.abs(column[rows, None] - means)
    to_own = distances[each, own] * (sizes / np.maximum(sizes - 1, 1))[own]
    distances[each, own] = np.inf
    to_own[sizes[own] == 1] = np.inf
    # Where rounding could decide, work the mean out as a fit would. A constant class has none.
    reach = np.zeros(len(means))
    np.maximum.at(reach, codes, np.abs(column - means[codes]))
    rounding = _ROUNDING * (reach + np.abs(means)) * (reach > 0)
    for i in np.flatnonzero(np.abs(to_own - distances.min(axis=1)) < rounding[own]):
        classmates = codes == own[i]
        classmates[rows[i]] = False
        to_own[i] = abs(column[rows[i]] - _mean(column[classmates]))
    distances[each, own] = to_own
    return np.asarray(distances.argmin(axis=1))
