"""scikit-learn's forests and boosting, with every smaller size taken from one fit.

An ensemble of n trees is the first n trees of a larger one that has the same seed.
"""

from collections.abc import Sequence
from typing import Any, Self

import joblib
import numpy as np
from sklearn import ensemble
from sklearn.base import BaseEstimator, is_classifier

import mlcore
from mlcore_builtin.estimators._threads import workers_for

# About as long as a tree spends on one cell of its training rows.
_MULTIPLICATIONS_A_CELL = 10


def _fit_largest(X: Any, y: Any, variants: Sequence[Any], size: str, trees: str) -> None:
    """`size` names the parameter that the variants differ in, and `trees` the fitted list."""
    largest = max(variants, key=lambda variant: getattr(variant, size)).fit(X, y)
    for variant in variants:
        count = getattr(variant, size)
        vars(variant).update(vars(largest), **{size: count, trees: getattr(largest, trees)[:count]})


class _Forest(BaseEstimator):
    reads_calendar = True

    def fit(self, X: Any, y: Any, sample_weight: Any = None) -> Self:
        work = getattr(X, "size", 0) * self.n_estimators * _MULTIPLICATIONS_A_CELL
        with (
            workers_for(work) as workers,
            joblib.parallel_config("threading", n_jobs=workers.threads),
        ):
            super().fit(X, y, sample_weight)
        return self

    def fit_variants(self, X: Any, y: Any, variants: Sequence[Self]) -> None:
        _fit_largest(X, y, variants, "n_estimators", "estimators_")

    def predict_with_scores(self, X: Any) -> mlcore.Prediction:
        return self.predict_variants(X, [self])[0]

    def predict_variants(self, X: Any, variants: Sequence[Self]) -> list[mlcore.Prediction]:
        X = self._validate_X_predict(X)
        sizes = [variant.n_estimators for variant in variants]
        trees = variants[np.argmax(sizes)].estimators_
        total, means = 0.0, {}
        for count, tree in enumerate(trees, 1):
            total = total + tree.tree_.predict(X)
            if count in sizes:
                means[count] = np.reshape(total / count, (len(X), -1))
        if is_classifier(self):
            return [_most_probable(self.classes_, means[size]) for size in sizes]
        return [mlcore.Prediction(means[size][:, 0]) for size in sizes]


class _Boosting(BaseEstimator):
    reads_categories = True
    max_categories = 255

    def fit_variants(self, X: Any, y: Any, variants: Sequence[Self]) -> None:
        _fit_largest(X, y, variants, "max_iter", "_predictors")

    def predict_with_scores(self, X: Any) -> mlcore.Prediction:
        if is_classifier(self):
            return _most_probable(self.classes_, self.predict_proba(X))
        return mlcore.Prediction(self.predict(X))


def _most_probable(classes: mlcore.Array, probabilities: mlcore.Array) -> mlcore.Prediction:
    return mlcore.Prediction(classes[probabilities.argmax(axis=1)], probabilities)


class RandomForestClassifier(_Forest, ensemble.RandomForestClassifier):
    pass


class RandomForestRegressor(_Forest, ensemble.RandomForestRegressor):
    pass


class HistGradientBoostingClassifier(_Boosting, ensemble.HistGradientBoostingClassifier):
    pass


class HistGradientBoostingRegressor(_Boosting, ensemble.HistGradientBoostingRegressor):
    pass
