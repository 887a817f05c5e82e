"""One machine for each pair of classes, and their vote."""

from collections.abc import Iterator
from itertools import combinations
from typing import Any, Self

import numpy as np
from sklearn.base import ClassifierMixin, clone
from sklearn.utils.validation import check_is_fitted

import mlcore
from mlcore import Array
from mlcore_builtin.estimators._fitting import learn_classes
from mlcore_builtin.estimators._naming import class_names

from .leave_one_out import wins_when_left_out
from .machine import SupportVectorMachine
from .problem import Problem


class SupportVectorClassifier(ClassifierMixin, SupportVectorMachine):
    """The model of `sklearn.svm.SVC`, with the linear kernel by default.

    A tied vote goes to the smallest label. Fitted on one class, it predicts that class.
    `labels` names the classes in `describe`, when they are positions in it.
    """

    def __init__(
        self,
        kernel: str = "linear",
        C: float = 1.0,
        gamma: float | str = "scale",
        degree: int = 3,
        coef0: float = 0.0,
        columns: tuple[str, ...] = (),
        labels: tuple[str, ...] = (),
    ) -> None:
        super().__init__(kernel, C, gamma, degree, coef0, columns)
        self.labels = labels

    def fit(self, X: Array, y: Array) -> Self:
        X, codes = learn_classes(self, X, y)
        self._choose_kernel(X)
        # A row has a coefficient against each class but its own.
        coef = np.zeros((len(self.classes_) - 1, len(X)))
        intercepts, weights = [], []
        for first, second, rows, problem in self._pairs(codes):
            trained = self._train(X[rows], problem)
            coef[np.where(codes[rows] == first, second - 1, first), rows] = trained.coef
            intercepts.append(trained.intercept)
            weights.append(trained.weights)
        support = np.flatnonzero(coef.any(axis=0))
        self.support_ = support[np.argsort(codes[support], kind="stable")]
        self.support_vectors_ = X[self.support_]
        self.n_support_ = np.bincount(codes[support], minlength=len(self.classes_))
        self.dual_coef_ = self._orientation * coef[:, self.support_]
        self.intercept_ = self._orientation * np.array(intercepts)
        if self.kernel == "linear":
            self.coef_ = self._orientation * np.array(weights).reshape(-1, X.shape[1])
        return self

    def predict(self, X: Array) -> Array:
        winners = [self._elect(self._first_wins(strip)) for strip in self._decisions(X)]
        return np.asarray(self.classes_[np.concatenate(winners)])

    def decision_function(self, X: Array) -> Array:
        """As `SVC`'s: one value a row for two classes, else each class's votes and confidence."""
        return np.concatenate([self._scores(strip) for strip in self._decisions(X)])

    def leave_one_out(self, X: Array, y: Array) -> Array | None:
        """Predict each row from all the others, refitting only for support vectors."""
        if self.gamma == "scale" and self.kernel != "linear":
            return None  # Each left-out row changes the kernel.
        model = clone(self).fit(X, y)
        if not model._kernel.is_convex:
            return None
        first_wins = np.concatenate([model._first_wins(strip) for strip in model._decisions(X)])
        X, codes = learn_classes(model, X, y)
        # A class of one row loses all its pairs, which gives every other class one more vote.
        for pair, (_, _, rows, problem) in enumerate(model._pairs(codes)):
            first_wins[rows, pair] = wins_when_left_out(model._kernel, X[rows], problem)
        return np.asarray(model.classes_[model._elect(first_wins)])

    def describe(self) -> dict[str, Any]:
        """Rows of `coef` are the pairs of classes in order: (0, 1), (0, 2), ... (1, 2), ..."""
        check_is_fitted(self)
        pairs = combinations(class_names(self.classes_, self.labels), 2)
        titles = [" beats ".join(pair[:: self._orientation]) + " when 0 <" for pair in pairs]
        return self._describe(titles) | {"support_vectors_by_class": self.n_support_.tolist()}

    @property
    def _orientation(self) -> int:
        """As in `SVC`, a positive value means a pair's first class, but the second of only two."""
        return -1 if len(self.classes_) == 2 else 1

    def _pairs(self, codes: Array) -> Iterator[tuple[int, int, Array, Problem]]:
        members = [np.flatnonzero(codes == code) for code in range(len(self.classes_))]
        pairs = list(combinations(range(len(members)), 2))
        for first, second in mlcore.progress(pairs, "svm pairs of classes"):
            rows = np.concatenate([members[first], members[second]])
            signs = np.where(codes[rows] == first, 1.0, -1.0)
            yield first, second, rows, Problem.separating(signs, self.C)

    def _weigh(self, similarities: Array) -> Array:
        ends = np.cumsum(self.n_support_)
        spans = map(slice, ends - self.n_support_, ends)
        shares = np.array([self.dual_coef_[:, span] @ similarities[:, span].T for span in spans])
        first, second = np.triu_indices(len(self.classes_), 1)
        return np.asarray((shares[first, second - 1] + shares[second, first]).T)

    def _first_wins(self, decisions: Array) -> Array:
        return self._orientation * decisions > 0

    def _tally(self, for_first: Array, for_second: Array) -> Array:
        """Add up what each pair gives its two classes: (rows, pairs) to (rows, classes)."""
        first, second = np.triu_indices(len(self.classes_), 1)
        totals = [
            for_first[:, first == code].sum(axis=1) + for_second[:, second == code].sum(axis=1)
            for code in range(len(self.classes_))
        ]
        return np.column_stack(totals)

    def _elect(self, first_wins: Array) -> Array:
        return np.asarray(self._tally(first_wins, ~first_wins).argmax(axis=1))

    def _scores(self, decisions: Array) -> Array:
        if len(self.classes_) == 2:
            return decisions[:, 0]
        confidence = self._tally(decisions, -decisions)
        votes = self._tally(decisions >= 0, decisions < 0)
        return np.asarray(votes + confidence / (3 * (np.abs(confidence) + 1)))
