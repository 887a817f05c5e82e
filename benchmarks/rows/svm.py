"""SVM fit and predict, and leave-one-out."""

from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np

import mlcore
from benchmarks import Contest, Folders, Row
from mlcore import Array


@dataclass
class Problem:
    kernel: str
    train: Array
    labels: Array
    queries: Array

    def ours(self) -> Any:
        model = mlcore.component("model", "svm", kernel=self.kernel)
        return model.fit(self.train, self.labels).predict(self.queries)

    def scikit_learn(self) -> Any:
        from sklearn.svm import SVC

        return self._fit_predict(SVC)

    def intelex(self) -> Any:
        from sklearnex.svm import SVC

        return self._fit_predict(SVC)

    def _fit_predict(self, peer: Any) -> Any:
        model = peer(kernel=self.kernel).fit(self.train.astype(np.float64), self.labels)
        return model.predict(self.queries.astype(np.float64))


def _nearly_equal(ours: Array, theirs: Array) -> bool:
    """Solvers may part on the few rows within their tolerance of the boundary."""
    return bool(np.mean(ours != theirs) <= 0.001)


def _threes_and_nines(images: Array, labels: Array) -> tuple[Array, Array]:
    chosen = np.isin(labels, (3, 9))
    return images[chosen], labels[chosen]


def linear(features: str, folders: Folders) -> Contest:
    train, labels = _threes_and_nines(*folders.images("mnist", "train"))
    queries, _ = _threes_and_nines(*folders.images("mnist", "t10k"))
    step = mlcore.component("features", features, image_shape=(28, 28)).fit(train)
    problem = Problem("linear", step.transform(train), labels, step.transform(queries))
    peers = {"scikit-learn": problem.scikit_learn, "intelex": problem.intelex}
    return Contest(problem.ours, peers, _nearly_equal)


def rbf(folders: Folders) -> Contest:
    train, labels = folders.images("mnist", "train")
    problem = Problem("rbf", train[:10_000], labels[:10_000], folders.images("mnist", "t10k")[0])
    return Contest(problem.ours, {"scikit-learn": problem.scikit_learn}, _nearly_equal)


def leave_one_out(folders: Folders) -> Contest:
    X, y = (array[:500] for array in _threes_and_nines(*folders.images("mnist", "train")))

    def plain_loop() -> Any:
        from sklearn.model_selection import LeaveOneOut, cross_val_predict
        from sklearn.svm import SVC

        return cross_val_predict(SVC(kernel="linear"), X.astype(np.float64), y, cv=LeaveOneOut())

    shortcut = partial(mlcore.component("model", "svm").leave_one_out, X, y)
    return Contest(shortcut, {"cross_val_predict": plain_loop})


ROWS = [
    Row("loo SVM, 500 images", leave_one_out, ratio=15),
    Row("Linear SVM, 3 against 9, raw", partial(linear, "raw"), ratio=2),
    Row("Linear SVM, 3 against 9, rowcol", partial(linear, "rowcol"), ratio=10),
    Row("Linear SVM, 3 against 9, edges", partial(linear, "edges"), ratio=10),
    Row("RBF SVM, 10,000 x 10,000", rbf, ratio=3),
]
