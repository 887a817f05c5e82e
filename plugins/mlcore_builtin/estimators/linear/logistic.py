from collections.abc import Sequence
from typing import Any, Self

import numpy as np
from scipy.special import expit
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.utils.class_weight import compute_sample_weight
from sklearn.utils.validation import check_is_fitted, validate_data

import mlcore
from mlcore_builtin.estimators._fitting import learn_classes
from mlcore_builtin.estimators._parameters import Allowed, check_parameters, is_number
from mlcore_builtin.estimators._threads import blas_threads_for
from mlcore_builtin.estimators.linear.design import Design
from mlcore_builtin.estimators.linear.log_loss import Lbfgs, LogLoss, Newton, hessian, softmax
from mlcore_builtin.estimators.linear.logistic_left_out import LeftOutFits

# A Hessian grows with the square of the number of coefficients; past this, L-BFGS is quicker.
_MOST_FOR_NEWTON = 1500
_NEAR_A_TIE = 1e-3
_ALLOWED = {
    "C": Allowed("a number above 0, or None", lambda C: C is None or (is_number(C) and C > 0)),
}
_UNSETTLED = (
    "logistic stopped before its coefficients settled. Try features=standard or a smaller C."
)
_SEPARATED = (
    "Some training rows can be told apart perfectly, so without a penalty some effects have no "
    "finite value, and their size means nothing. Any C, such as C=1, keeps them finite."
)


class Logistic(ClassifierMixin, BaseEstimator):
    """The model of scikit-learn's `LogisticRegression`, solved to many more digits.

    `C=None` is no penalty. `categories` is as in `LeastSquares`.
    """

    def __init__(
        self, C: float | None = 1.0, class_weight: Any = None, categories: int = 0
    ) -> None:
        self.C = C
        self.class_weight = class_weight
        self.categories = categories

    def fit(self, X: Any, y: Any) -> Self:
        self.fit_variants(X, y, [self])
        return self

    def fit_variants(self, X: Any, y: Any, variants: Sequence[Self]) -> None:
        X, codes = learn_classes(self, X, y)
        if len(self.classes_) == 1:
            raise ValueError("logistic regression needs two classes, and y has only one class")
        for variant in variants:
            check_parameters(variant, _ALLOWED)
            variant.classes_, variant.n_features_in_, variant.notes_ = self.classes_, X.shape[1], []
        weights = np.ones(len(X))
        if self.class_weight is not None:
            weights = compute_sample_weight(self.class_weight, self.classes_[codes])
        is_small = self._size() <= _MOST_FOR_NEWTON
        with blas_threads_for(len(X) * self._size() ** 2):
            for variant in variants:
                if variant.C is None and is_small:
                    variant._fit_unpenalised(X, codes, weights)
            if not (others := [variant for variant in variants if variant.C or not is_small]):
                return
            means = X.mean(axis=0, dtype=np.float64)
            centred = np.ones((len(X), X.shape[1] + 1))
            np.subtract(X, means, out=centred[:, :-1])
            solver = (Newton if is_small else Lbfgs)(LogLoss(centred, codes, weights))
            for variant in sorted(others, key=Logistic._penalty, reverse=True):
                solution, has_settled = solver.solve(variant._penalty())
                variant._keep(solution[:, :-1], solution[:, -1], means, has_settled)
                if variant.C is None and variant.score(X, y) == 1:
                    variant.notes_.append(_SEPARATED)

    def predict_left_out(
        self, left_out: mlcore.LeftOut, variants: Sequence[Self]
    ) -> tuple[list[mlcore.Prediction], mlcore.Array] | None:
        """For two unweighted classes under a penalty; anything else is refitted row by row."""
        classes = np.unique(left_out.y)
        for variant in variants:
            check_parameters(variant, _ALLOWED)
        is_plain = self.class_weight is None and all(variant.C for variant in variants)
        if len(classes) != 2 or not is_plain or left_out.X.shape[1] >= _MOST_FOR_NEWTON:
            return None
        fits = LeftOutFits(left_out, left_out.y == classes[1])
        log_odds = np.nan_to_num([fits.log_odds(variant._penalty()) for variant in variants])
        predictions = [
            mlcore.Prediction(
                classes[(own > 0).astype(np.intp)], expit(np.column_stack([-own, own]))
            )
            for own in log_odds
        ]
        # A refit that did not settle is now zero, so it is in doubt too.
        return predictions, (np.abs(log_odds) < _NEAR_A_TIE).any(axis=0)

    def _penalty(self) -> float:
        return 0 if self.C is None else 1 / self.C

    def _size(self) -> int:
        """The number of coefficients, with the intercepts."""
        count = len(self.classes_)
        return int(self.n_features_in_ + 1) * (count if count > 2 else 1)

    def _fit_unpenalised(self, X: mlcore.Array, codes: mlcore.Array, weights: mlcore.Array) -> None:
        design = Design.factor(X)
        basis = design.with_constant()
        newton = Newton(LogLoss(basis, codes, weights))
        solution, has_settled = newton.solve(0)
        coef = solution[:, :-1] @ design.to_coef.T
        self._keep(coef, solution[:, -1] * basis[0, -1], design.means, has_settled)
        self.notes_ += design.notes(self.categories)
        # At a true optimum the steps shrink to nothing. Here they go on, though they gain nothing.
        moved = newton.last_step @ basis.T
        if np.abs(moved - moved.mean(axis=0) if len(moved) > 1 else moved).max() > 0.01:
            self.notes_.append(_SEPARATED)

    def _keep(self, coef: mlcore.Array, at_means: Any, means: Any, has_settled: bool) -> None:
        if not has_settled:
            self.notes_.append(_UNSETTLED)
        intercept = at_means - coef @ means
        if len(coef) > 1:
            # Only the differences between classes matter, so the sums are set to zero.
            coef, intercept = coef - coef.mean(axis=0), intercept - intercept.mean()
        self.coef_, self.intercept_ = coef, intercept

    def predict(self, X: Any) -> mlcore.Array:
        return self.predict_with_scores(X).values

    def predict_proba(self, X: Any) -> Any:
        return self.predict_with_scores(X).class_scores

    def decision_function(self, X: Any) -> mlcore.Array:
        check_is_fitted(self)
        scores = self._scores(validate_data(self, X, reset=False))
        return scores[0] if len(scores) == 1 else scores.T

    def predict_with_scores(self, X: Any) -> mlcore.Prediction:
        return self.predict_variants(X, [self])[0]

    def predict_variants(self, X: Any, variants: Sequence[Self]) -> list[mlcore.Prediction]:
        check_is_fitted(self)
        X = validate_data(self, X, reset=False, dtype=np.float64)
        predictions = []
        for variant in variants:
            scores = variant._scores(X)
            if len(scores) == 1:
                scores = np.vstack([np.zeros_like(scores), scores])
            values = self.classes_[scores.argmax(axis=0)]
            predictions.append(mlcore.Prediction(values, softmax(scores)[0].T))
        return predictions

    def _scores(self, X: mlcore.Array) -> mlcore.Array:
        scores: mlcore.Array = self.coef_ @ X.T + self.intercept_[:, None]
        return scores

    def standard_errors(
        self, X: mlcore.Array, y: mlcore.Array, contrasts: mlcore.Array
    ) -> tuple[mlcore.Array, float] | None:
        """Wald's, of each class against the first. They do not hold for weighted classes."""
        if self.C or self.class_weight is not None or self._size() > _MOST_FOR_NEWTON:
            return None
        design = Design.factor(X)
        probabilities = self.predict_proba(X).T[1:]
        information = hessian(design.with_constant(), probabilities, np.ones(len(X)))
        values, vectors = np.linalg.eigh(information)
        root = vectors / np.sqrt(np.maximum(values, 1e-16))
        by_class = design.coordinates(contrasts) @ root.reshape(len(probabilities), -1, len(root))
        return np.linalg.norm(by_class, axis=2), np.inf
