"""k-nearest-neighbour models. One search serves every k, and every left-out row."""

from collections.abc import Callable, Sequence
from typing import Self

import numpy as np
from sklearn.base import BaseEstimator, ClassifierMixin, RegressorMixin, clone
from sklearn.utils.validation import check_is_fitted, validate_data

import mlcore
from mlcore import Array
from mlcore_builtin.estimators._fitting import learn_classes
from mlcore_builtin.estimators._parameters import COUNT, check_parameters, one_of
from mlcore_builtin.estimators.neighbours import Neighbours, search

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
        return self.predict_variants(X, [self])[0]

    def predict_variants(self, X: Array, variants: Sequence[Self]) -> list[Array]:
        """Predict as each of `variants`, which may differ in all but `metric`, from one search."""
        return self._answer(self._queries(X), variants, self._predict_from)

    def leave_one_out(self, X: Array, y: Array) -> Array:
        """Predict each row from all the others. This model stays as it is."""
        return self.leave_one_out_variants(X, y, [self])[0]

    def leave_one_out_variants(self, X: Array, y: Array, variants: Sequence[Self]) -> list[Array]:
        fitted: Self = clone(self).fit(X, y)
        return fitted._answer(None, variants, fitted._predict_from)

    def _keep(self, X: Array, y: Array) -> None:
        raise NotImplementedError

    def _predict_from(self, found: Neighbours, variant: Self) -> Array:
        raise NotImplementedError

    def _queries(self, X: Array) -> Array:
        check_is_fitted(self)
        queries: Array = validate_data(self, X, reset=False, order="C")
        return queries

    def _answer(
        self,
        queries: Array | None,
        variants: Sequence[Self],
        decide: Callable[[Neighbours, Self], Array],
    ) -> list[Array]:
        """Apply `decide` for each variant; without `queries`, each row is left out in turn."""
        available = len(self.rows_) - (queries is None)
        for variant in variants:
            check_parameters(variant, _ALLOWED)
            if variant.metric != self.metric:
                raise ValueError("Variants that share a search must share its metric.")
            if variant.k > available:
                raise mlcore.InputError(
                    f"k={variant.k} is more than the {available:,} training rows: "
                    f"choose k of at most {available:,}, or give more rows."
                )

        def decide_all(found: Neighbours) -> list[Array]:
            return [decide(found.first(variant.k), variant) for variant in variants]

        most = max(int(variant.k) for variant in variants)
        classes = len(getattr(self, "classes_", ()))
        return search(self.rows_, queries, most, self.metric, decide_all, summary_width=classes)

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
        votes = self._answer(self._queries(X), [self], self._count_votes)[0]
        shares: Array = votes / votes.sum(axis=1, keepdims=True)
        return shares

    def _keep(self, X: Array, y: Array) -> None:
        self.rows_, self.codes_ = learn_classes(self, X, y, order="C")

    def _count_votes(self, found: Neighbours, variant: Self) -> Array:
        count, classes = len(found.rows), len(self.classes_)
        cells = self.codes_[found.rows] + classes * np.arange(count)[:, None]
        weights = variant._weigh(found.distances)
        return np.bincount(cells.ravel(), weights.ravel(), count * classes).reshape(count, classes)

    def _predict_from(self, found: Neighbours, variant: Self) -> Array:
        votes = self._count_votes(found, variant)
        if variant.ties == "smallest":
            winners = votes.argmax(axis=1)
        else:
            codes = self.codes_[found.rows]
            first_winner = np.take_along_axis(votes, codes, axis=1).argmax(axis=1)
            winners = codes[np.arange(len(codes)), first_winner]
        labels: Array = self.classes_[winners]
        return labels


class KNNRegressor(RegressorMixin, _KNN):
    """The mean target of the `k` nearest training rows."""

    def _keep(self, X: Array, y: Array) -> None:
        self.rows_, y = validate_data(self, X, y, order="C")
        self.targets_ = y.astype(np.float64)

    def _predict_from(self, found: Neighbours, variant: Self) -> Array:
        weights = variant._weigh(found.distances)
        means: Array = (self.targets_[found.rows] * weights).sum(axis=1) / weights.sum(axis=1)
        return means
