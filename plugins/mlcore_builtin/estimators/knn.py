"""k-nearest-neighbour models. One search serves every k, and every left-out row."""

from collections.abc import Sequence
from typing import Self

import numpy as np
from sklearn.base import BaseEstimator, ClassifierMixin, RegressorMixin, clone
from sklearn.utils.validation import check_is_fitted, validate_data

import mlcore
from mlcore import Array, LeftOut, Prediction
from mlcore_builtin.estimators._fitting import learn_classes
from mlcore_builtin.estimators._parameters import COUNT, check_parameters, one_of
from mlcore_builtin.estimators.neighbours import Neighbours, search
from mlcore_builtin.estimators.neighbours.rescaled import ROUNDING, Found, search_rescaled

_ALLOWED = {
    "k": COUNT,
    "metric": one_of("euclidean", "manhattan"),
    "weights": one_of("uniform", "distance"),
    "ties": one_of("smallest", "nearest"),
}


class _KNN(BaseEstimator):
    """What voting and averaging share. Neighbours are ordered by distance, then by training row."""

    rows_: Array

    def __init__(self, k: int = 5, metric: str = "euclidean", weights: str = "uniform") -> None:
        self.k = k
        self.metric = metric
        self.weights = weights

    def fit(self, X: Array, y: Array) -> Self:
        """Keep the rows. Too large a `k` fails on predicting, so that other variants still can."""
        check_parameters(self, _ALLOWED)
        self._keep(X, y)
        return self

    def predict(self, X: Array) -> Array:
        return self.predict_with_scores(X).values

    def predict_with_scores(self, X: Array) -> Prediction:
        return self.predict_variants(X, [self])[0]

    def predict_variants(self, X: Array, variants: Sequence[Self]) -> list[Prediction]:
        """Predict as each of `variants`, which may differ in all but `metric`, from one search."""
        check_is_fitted(self)
        return self._search(variants, validate_data(self, X, reset=False, order="C"))

    def predict_left_out(
        self, left_out: LeftOut, variants: Sequence[Self]
    ) -> tuple[list[Prediction], Array]:
        fitted: Self = clone(self).fit(left_out.X, left_out.y)
        rows, doubtful = left_out.rows, np.zeros(len(left_out.rows), bool)
        if left_out.scale is None:
            return fitted._search(variants, None, rows), doubtful
        k = self._largest_k(variants, len(left_out.y) - 1)
        positions, parts = [], []
        for found in search_rescaled(left_out.X, left_out.y, rows, left_out.scale, k, self.metric):
            answers = [fitted._predict_from(found.neighbours.first(v.k), v) for v in variants]
            for variant, answer in zip(variants, answers, strict=True):
                doubtful[found.positions] |= variant._rounding_may_decide(found, answer)
            positions.append(found.positions)
            parts.append(answers)
        order = np.argsort(np.concatenate(positions))
        return [Prediction.join(own)[order] for own in zip(*parts, strict=True)], doubtful

    def _keep(self, X: Array, y: Array) -> None:
        raise NotImplementedError

    def _predict_from(self, found: Neighbours, variant: Self) -> Prediction:
        raise NotImplementedError

    def _rounding_may_decide(self, found: Found, answer: Prediction) -> Array:
        """For each row, whether a refit could predict something else."""
        return np.asarray(found.unsure[:, self.k - 1] & found.tied_with_next[:, self.k - 1])

    def _largest_k(self, variants: Sequence[Self], available: int) -> int:
        for variant in variants:
            check_parameters(variant, _ALLOWED)
            if variant.metric != self.metric:
                raise ValueError("Variants that share a search must share its metric.")
            if variant.k > available:
                raise mlcore.InputError(
                    f"k={variant.k} is more than the {available:,} training rows: "
                    f"choose k of at most {available:,}, or give more rows."
                )
        return max(int(variant.k) for variant in variants)

    def _search(
        self, variants: Sequence[Self], queries: Array | None, rows: Array | None = None
    ) -> list[Prediction]:
        """Predict `queries` or, without them, each of `rows` from the other training rows."""

        def decide(found: Neighbours) -> list[Prediction]:
            return [self._predict_from(found.first(variant.k), variant) for variant in variants]

        k = self._largest_k(variants, len(self.rows_) - (queries is None))
        classes = len(getattr(self, "classes_", ()))
        parts = search(self.rows_, queries, k, self.metric, decide, classes, rows=rows)
        return [Prediction.join(own) for own in zip(*parts, strict=True)]

    def _weigh(self, distances: Array) -> Array:
        """Each neighbour's say. Rows equal to the query, where there are any, decide alone."""
        if self.weights == "uniform":
            return np.ones(distances.shape)
        nearest = distances[:, :1]
        # 1 / distance times a power of two, which rounds the same and cannot overflow.
        unit = np.ldexp(0.5, np.frexp(nearest)[1])
        weights: Array = (distances == 0).astype(np.float64)
        return np.divide(unit, distances, out=weights, where=nearest > 0)


class KNNClassifier(ClassifierMixin, _KNN):
    """The class with most votes among the `k` nearest training rows.

    A tied vote goes to the smallest label or, with `ties="nearest"`, to whichever of the tied
    labels the nearest neighbour has.
    """

    classes_: Array

    def __init__(
        self,
        k: int = 5,
        metric: str = "euclidean",
        weights: str = "uniform",
        ties: str = "smallest",
    ) -> None:
        super().__init__(k, metric, weights)
        self.ties = ties

    def predict_proba(self, X: Array) -> Array:
        """Each class's share of the vote: shape (rows, classes), in the order of `classes_`."""
        return np.asarray(self.predict_with_scores(X).class_scores)

    def _keep(self, X: Array, y: Array) -> None:
        self.rows_, self.codes_ = learn_classes(self, X, y, order="C")

    def _count_votes(self, found: Neighbours, variant: Self) -> Array:
        count, classes = len(found.rows), len(self.classes_)
        cells = self.codes_[found.rows] + classes * np.arange(count)[:, None]
        weights = variant._weigh(found.distances)
        return np.bincount(cells.ravel(), weights.ravel(), count * classes).reshape(count, classes)

    def _predict_from(self, found: Neighbours, variant: Self) -> Prediction:
        votes = self._count_votes(found, variant)
        if variant.ties == "smallest":
            winners = votes.argmax(axis=1)
        else:
            codes = self.codes_[found.rows]
            first_winner = np.take_along_axis(votes, codes, axis=1).argmax(axis=1)
            winners = codes[np.arange(len(codes)), first_winner]
        return Prediction(self.classes_[winners], votes / votes.sum(axis=1, keepdims=True))

    def _rounding_may_decide(self, found: Found, answer: Prediction) -> Array:
        doubtful = super()._rounding_may_decide(found, answer)
        if self.weights == "uniform" and self.ties == "smallest":
            return doubtful
        shares = np.asarray(answer.class_scores)
        is_tied = (shares > shares.max(axis=1, keepdims=True) - ROUNDING).sum(axis=1) > 1
        if self.weights == "uniform":
            is_tied &= found.unsure[:, : self.k].any(axis=1)
        return np.asarray(doubtful | is_tied)


class KNNRegressor(RegressorMixin, _KNN):
    """The mean target of the `k` nearest training rows."""

    def _keep(self, X: Array, y: Array) -> None:
        self.rows_, y = validate_data(self, X, y, order="C")
        self.targets_ = y.astype(np.float64)

    def _predict_from(self, found: Neighbours, variant: Self) -> Prediction:
        weights = variant._weigh(found.distances)
        totals = (self.targets_[found.rows] * weights).sum(axis=1)
        return Prediction(totals / weights.sum(axis=1))
