"""scikit-learn's forests and boosting, with every smaller size taken from one fit.

An ensemble of n trees is the first n trees of a larger one that has the same seed.
"""

from collections.abc import Sequence
from contextlib import AbstractContextManager
from typing import Any, Self

import joblib
import numpy as np
from sklearn import ensemble
from sklearn.base import BaseEstimator, is_classifier

import mlcore
from mlcore_builtin.estimators._threads import Workers, workers_for
from mlcore_builtin.estimators.trees import Magnifying

# About as long as a tree spends on one cell of its training rows.
_MULTIPLICATIONS_A_CELL = 10


def _workers(X: Any, trees: int) -> AbstractContextManager[Workers]:
    return workers_for(getattr(X, "size", 0) * trees * _MULTIPLICATIONS_A_CELL)


def _fit_largest(X: Any, y: Any, variants: Sequence[Any], size: str, trees: str) -> None:
    """`size` names the parameter that the variants differ in, and `trees` the fitted list."""
    largest = max(variants, key=lambda variant: getattr(variant, size)).fit(X, y)
    for variant in variants:
        count = getattr(variant, size)
        vars(variant).update(vars(largest), **{size: count, trees: getattr(largest, trees)[:count]})


class _Forest(Magnifying):
    def fit(self, X: Any, y: Any, sample_weight: Any = None) -> Self:
        with (
            _workers(X, self.n_estimators) as workers,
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
        trees = variants[sizes.index(max(sizes))].estimators_
        total, means = 0.0, {}
        # Summed in order, so that the number of threads changes no digit.
        with _workers(X, len(trees)) as workers:
            for count, votes in enumerate(workers.map(lambda t: t.tree_.predict(X), trees), 1):
                total = total + votes
                if count in sizes:
                    means[count] = np.reshape(total / count, (len(X), -1))
        if is_classifier(self):
            return [_most_probable(self.classes_, means[size]) for size in sizes]
        return [mlcore.Prediction(means[size][:, 0]) for size in sizes]


class _Boosting(BaseEstimator):
    reads_categories = True
    max_categories = 255
    early_stopping: bool | str

    def fit(self, X: Any, y: Any, sample_weight: Any = None, **validation: Any) -> Self:
        asked = self.early_stopping
        # Early stopping sets aside a share of every class, which a single row cannot give.
        if asked == "auto" and is_classifier(self) and 1 in np.unique_counts(np.asarray(y)).counts:
            self.early_stopping = False
        try:
            super().fit(X, y, sample_weight, **validation)
        finally:
            self.early_stopping = asked
        self.notes_ = []
        if len(np.asarray(y)) < 2 * self.min_samples_leaf:
            self.notes_.append(
                f"min_samples_leaf={self.min_samples_leaf} allows no split of fewer than "
                f"{2 * self.min_samples_leaf} training rows, so boosting predicts the same for "
                "every row. Lower it, or try model=forest."
            )
        if self._preprocessor is not None:
            # Beside categories, numbers pass through a function that a saved model may not hold.
            self._preprocessor.set_params(numerical__func=None)
            self._preprocessor.named_transformers_["numerical"].set_params(func=None)
        return self

    def _bin_data(self, X: mlcore.Array, *weights: Any, is_training_data: bool) -> Any:
        """scikit-learn fails on a column that has only gaps, but ignores a constant one."""
        if is_training_data and (empty := np.isnan(X).all(axis=0)).any():
            X = np.where(empty, 0, X)
        return super()._bin_data(X, *weights, is_training_data=is_training_data)

    def fit_variants(self, X: Any, y: Any, variants: Sequence[Self]) -> None:
        _fit_largest(X, y, variants, "max_iter", "_predictors")

    def predict_with_scores(self, X: Any) -> mlcore.Prediction:
        if is_classifier(self):
            # Fitted on one class, scikit-learn still gives two columns.
            return _most_probable(self.classes_, self.predict_proba(X)[:, : len(self.classes_)])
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
