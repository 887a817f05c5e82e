"""One machine for each pair of classes, and their vote."""

from collections.abc import Iterator, Sequence
from functools import partial
from itertools import combinations
from typing import Any, Self

import numpy as np
from scipy.sparse import csr_array
from sklearn.base import ClassifierMixin, clone
from sklearn.utils.validation import check_is_fitted

import mlcore
from mlcore import Array, LeftOut, Prediction
from mlcore_builtin.estimators._fitting import learn_classes

from . import libsvm
from .kernels import Points
from .machine import SupportVectorMachine
from .problem import TOLERANCE, Problem

# Past these, setting up each pair here takes longer than libsvm needs to solve it.
_MANY_CLASSES = 15
_SMALL_PAIR_TERMS = 10**6
_SMALL_PAIR_ITERATIONS = 20_000


class SupportVectorClassifier(ClassifierMixin, SupportVectorMachine):
    """The model of `sklearn.svm.SVC`, with the linear kernel by default.

    A tied vote goes to the smallest label. Fitted on one class, it predicts that class.
    Rows of `coef_` are the pairs of classes in order: (0, 1), (0, 2), ... (1, 2), ...
    """

    classes_: Array

    def __init__(
        self,
        kernel: str = "linear",
        C: float = 1.0,
        gamma: float | str = "scale",
        degree: int = 3,
        coef0: float = 0.0,
        class_weight: str | dict[Any, float] | None = None,
    ) -> None:
        super().__init__(kernel, C, gamma, degree, coef0)
        self.class_weight = class_weight

    def fit_variants(self, X: Array, y: Array, variants: Sequence[Self]) -> None:
        for variant in variants:
            rows, codes = learn_classes(variant, X, y)
            variant._choose_kernel(rows)
        costs = [variant._costs(codes) for variant in variants]
        pending = [v._start(rows, codes, C) for v, C in zip(variants, costs, strict=True)]
        for pair, members, signs in self._pairs(codes, np.any(pending, axis=0)):
            waiting = [index for index, own in enumerate(pending) if own[pair]]
            models = [variants[index] for index in waiting]
            problems = [Problem.separating(signs, costs[index][members]) for index in waiting]
            # A row has a coefficient against each class but its own.
            rival = np.where(signs > 0, codes[members[-1]] - 1, codes[members[0]])
            solved = self._train_variants(rows[members], models, problems)
            for model, trained in zip(models, solved, strict=True):
                model.dual_coef_[rival, members] = trained.coef
                model.intercept_[pair] = trained.intercept
                if trained.weights is not None:
                    model.coef_[pair] = trained.weights
        for variant in variants:
            variant._keep_support(rows, codes)

    def predict(self, X: Array) -> Array:
        return self.predict_with_scores(X).values

    def decision_function(self, X: Array) -> Array:
        """As `SVC`'s: one value a row for two classes, else each class's votes and confidence."""
        return np.asarray(self.predict_with_scores(X).class_scores)

    def predict_with_scores(self, X: Array) -> Prediction:
        check_is_fitted(self)
        sides = _sides(len(self.classes_))
        return Prediction.join([self._elect(strip, sides) for strip in self._decisions(X)])

    def predict_left_out(
        self, left_out: LeftOut, variants: Sequence[Self]
    ) -> tuple[list[Prediction], Array] | None:
        answers, doubtful = [], np.zeros(len(left_out.rows), bool)
        for model in map(clone, variants):
            _, codes = learn_classes(model, left_out.X, left_out.y)
            if (refits := model._refits(left_out)) is None:
                return None
            sides = _sides(len(model.classes_))
            decisions = np.empty((len(left_out.rows), sides.shape[1]))
            for pair, members, signs in model._pairs(codes, np.ones(sides.shape[1])):
                problem_without = partial(model._problem_without, codes, members, signs)
                decisions[:, pair] = refits.values(members, problem_without, not self.class_weight)
            if left_out.scale is not None:
                # A refit rounds its scaled rows differently, which can tip a row on a boundary.
                doubtful |= (np.abs(decisions) < TOLERANCE).any(axis=1)
            answers.append(model._elect(model._orientation * decisions, sides))
        return answers, doubtful

    def describe(self) -> dict[str, Any]:
        return super().describe() | {"support_vectors_by_class": self.n_support_.tolist()}

    @property
    def class_pairs_(self) -> list[tuple[int, ...]]:
        """For each decision function, the class that a positive value favours, and its rival."""
        pairs = combinations(range(len(self.classes_)), 2)
        return [pair[:: self._orientation] for pair in pairs]

    @property
    def _orientation(self) -> int:
        """As in `SVC`, a positive value means a pair's first class, but the second of only two."""
        return -1 if len(self.classes_) == 2 else 1

    def _costs(self, codes: Array, without: int | None = None) -> Array:
        """Each row's C. The row `without` does not count towards the size of its class."""
        if self.class_weight is None:
            return np.full(len(codes), float(self.C))
        if isinstance(self.class_weight, dict):
            weights = [self.class_weight.get(label, 1.0) for label in self.classes_]
            return np.asarray(self.C * np.array(weights, np.float64)[codes])
        sizes = np.bincount(codes if without is None else np.delete(codes, without))
        return np.asarray(self.C * (sizes.sum() / (len(sizes) * sizes))[codes])

    def _problem_without(self, codes: Array, members: Array, signs: Array, row: int) -> Problem:
        return Problem.separating(signs, self._costs(codes, row)[members])

    def _pairs(self, codes: Array, wanted: Array) -> Iterator[tuple[int, Array, Array]]:
        """The number, the rows and their signs of each wanted pair of classes."""
        by_class = [np.flatnonzero(codes == code) for code in range(len(self.classes_))]
        firsts, seconds = np.triu_indices(len(by_class), 1)
        for pair in mlcore.progress(np.flatnonzero(wanted).tolist(), "svm pairs of classes"):
            members = np.concatenate([by_class[firsts[pair]], by_class[seconds[pair]]])
            yield pair, members, np.where(codes[members] == firsts[pair], 1.0, -1.0)

    def _start(self, X: Array, codes: Array, costs: Array) -> Array:
        """Make room for every row's coefficients, and return which pairs are yet to be solved."""
        classes = len(self.classes_)
        pairs = classes * (classes - 1) // 2
        pair_terms = 4 * np.square(np.bincount(codes)).mean() * (X.shape[1] + 20)
        if classes < _MANY_CLASSES or pair_terms > _SMALL_PAIR_TERMS:
            self.dual_coef_, self.intercept_ = np.zeros((classes - 1, len(X))), np.zeros(pairs)
            if self.kernel == "linear":
                self.coef_ = np.zeros((pairs, X.shape[1]))
            return np.ones(pairs, bool)
        points = Points.of(self._kernel, X)
        self.dual_coef_, self.intercept_, finished = libsvm.attempt_all_pairs(
            points, codes, costs, _SMALL_PAIR_ITERATIONS
        )
        if self.kernel == "linear":
            by_class = [np.flatnonzero(codes == code) for code in range(classes)]
            self.coef_ = _by_pair(self.dual_coef_, points.vectors, by_class)
            self.intercept_ -= self.coef_ @ points.origin
        return ~finished

    def _keep_support(self, X: Array, codes: Array) -> None:
        support = np.flatnonzero(self.dual_coef_.any(axis=0))
        self.support_ = support[np.argsort(codes[support], kind="stable")]
        self.support_vectors_ = X[self.support_]
        self.n_support_ = np.bincount(codes[support], minlength=len(self.classes_))
        self.dual_coef_ = self._orientation * self.dual_coef_[:, self.support_]
        self.intercept_ *= self._orientation
        if self.kernel == "linear":
            self.coef_ *= self._orientation

    def _weigh(self, similarities: Array) -> Array:
        ends = np.cumsum(self.n_support_)
        by_class = list(map(slice, ends - self.n_support_, ends))
        return _by_pair(self.dual_coef_, similarities.T, by_class).T

    def _elect(self, decisions: Array, sides: csr_array) -> Prediction:
        """From decision values of shape (rows, pairs)."""
        if len(self.classes_) == 2:
            winners, scores = (decisions[:, 0] >= 0).astype(np.intp), decisions[:, 0]
        else:
            # A class wins each pair with an earlier class unless that one does.
            votes = (sides @ (decisions.T > 0)).T + np.arange(len(self.classes_))
            confidence = (sides @ decisions.T).T
            winners, scores = votes.argmax(axis=1), votes + confidence / (3 * (abs(confidence) + 1))
        return Prediction(self.classes_[winners], scores, are_probabilities=False)


def _sides(classes: int) -> csr_array:
    """Shape (classes, pairs): 1 for a pair's first class, and -1 for its second."""
    members = np.concatenate(np.triu_indices(classes, 1))
    pairs = len(members) // 2
    signs = np.repeat(np.array([1, -1], np.int32), pairs)
    return csr_array((signs, (members, np.tile(np.arange(pairs), 2))), shape=(classes, pairs))


def _by_pair(coef: Array, values: Array, by_class: Sequence[Array | slice]) -> Array:
    """For each pair of classes, the sum of its rows' `values` times their coefficients."""
    classes = len(by_class)
    shares = np.empty((classes, classes - 1, values.shape[1]))
    for share, rows in zip(shares, by_class, strict=True):
        np.matmul(coef[:, rows], values[rows], out=share)
    firsts, seconds = np.triu_indices(classes, 1)
    return np.asarray(shares[firsts, seconds - 1] + shares[seconds, firsts])
