"""SVM fit and predict, and leave-one-out."""

from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np

import mlcore
from benchmarks import Contest, Folders, Row
from benchmarks.grid_search import Study, within
from benchmarks.rows.leave_one_out import every_row_left_out
from mlcore import Array


@dataclass
class Problem:
    kernel: str
    train: Array
    labels: Array
    queries: Array
    intelex_type: type = np.float64

    def ours(self) -> Any:
        model = mlcore.component("model", "svm", kernel=self.kernel)
        return model.fit(self.train, self.labels).predict(self.queries)

    def scikit_learn(self) -> Any:
        from sklearn.svm import SVC

        return self._fit_predict(SVC)

    def intelex(self) -> Any:
        from sklearnex.svm import SVC

        return self._fit_predict(SVC, self.intelex_type)

    def _fit_predict(self, peer: Any, dtype: type = np.float64) -> Any:
        model = peer(kernel=self.kernel).fit(self.train.astype(dtype, copy=False), self.labels)
        return model.predict(self.queries.astype(dtype, copy=False))


def _nearly_equal(ours: Array, theirs: Array) -> bool:
    """Solvers may part on the few rows within their tolerance of the boundary."""
    return bool(np.mean(ours != theirs) <= 0.001)


def _two_digits(folders: Folders, part: Any, pair: tuple[int, int] = (3, 9)) -> tuple[Array, Array]:
    images, labels = folders.images("mnist", part)
    chosen = np.isin(labels, pair)
    return images[chosen], labels[chosen]


def linear(features: str, folders: Folders) -> Contest:
    train, labels = _two_digits(folders, "train")
    queries, _ = _two_digits(folders, "t10k")
    step = mlcore.component("features", features, image_shape=(28, 28)).fit(train)
    problem = Problem("linear", step.transform(train), labels, step.transform(queries))
    peers = {"scikit-learn": problem.scikit_learn, "intelex": problem.intelex}
    return Contest(problem.ours, peers, _nearly_equal)


def scaled_pixels(pair: tuple[int, int], folders: Folders) -> Contest:
    (train, labels), (queries, _) = (_two_digits(folders, part, pair) for part in ("train", "t10k"))
    train, queries = ((images / 255).astype(np.float32) for images in (train, queries))
    problem = Problem("linear", train, labels, queries, np.float32)
    return Contest(problem.ours, {"intelex": problem.intelex}, _nearly_equal)


def many_classes(kernel: str, _: Folders) -> Contest:
    random = np.random.default_rng(0)
    labels = np.arange(10_000) % 500
    X = random.normal(size=(500, 20))[labels] + random.normal(size=(10_000, 20))
    problem = Problem(kernel, X[:7_500], labels[:7_500], X[7_500:])
    # Among 500 classes the vote is close, and one pair within the tolerance can turn it.
    return Contest(
        problem.ours,
        {"scikit-learn": problem.scikit_learn},
        lambda ours, theirs: bool(np.mean(ours != theirs) <= 0.005),
    )


def salaries(folders: Folders) -> Contest:
    """Both sides get the columns that mlcore makes of the table, and a scaled target."""
    from sklearn.svm import SVR

    from mlcore.encoding import TableEncoder

    data = mlcore.component("dataset", "table", path=folders.studies / "employee_salaries.csv")
    train, y = np.arange(len(data)) % 4 > 0, (data.y - data.y.mean()) / data.y.std()
    encoder = TableEncoder(data.schema)
    X, queries = encoder.fit_transform(data.X[train], y[train]), encoder.transform(data.X[~train])
    has_unit = [origin.has_unit for origin in encoder.schema_.origins]
    shift, scale = X.mean(axis=0) * has_unit, np.where(has_unit, X.std(axis=0), 1)

    def fit_predict(model: Any) -> Any:
        return model.fit((X - shift) / scale, y[train]).predict((queries - shift) / scale)

    return Contest(
        partial(fit_predict, mlcore.component("model", "svm", task="regression")),
        {"scikit-learn": partial(fit_predict, SVR(kernel="linear"))},
        partial(np.allclose, atol=0.05),
    )


def grid(folders: Folders) -> Contest:
    from sklearn.svm import SVC

    study = Study(folders.studies / "credit_data.csv", "Status")
    values = {"C": [0.01, 0.1, 1, 10, 100], "gamma": [0.01, 0.1]}
    ours = partial(study.sweep, "model=svm", "kernel=rbf", **values)
    return Contest(
        ours, {"GridSearchCV": partial(study.grid_search, SVC(), **values)}, within(0.002)
    )


def rbf(folders: Folders) -> Contest:
    train, labels = folders.images("mnist", "train")
    problem = Problem("rbf", train[:10_000], labels[:10_000], folders.images("mnist", "t10k")[0])
    return Contest(problem.ours, {"scikit-learn": problem.scikit_learn}, _nearly_equal)


def leave_one_out(folders: Folders) -> Contest:
    X, y = (array[:500] for array in _two_digits(folders, "train"))

    def plain_loop() -> Any:
        from sklearn.model_selection import LeaveOneOut, cross_val_predict
        from sklearn.svm import SVC

        return cross_val_predict(SVC(kernel="linear"), X.astype(np.float64), y, cv=LeaveOneOut())

    shortcut = partial(every_row_left_out, mlcore.component("model", "svm"), X, y)
    return Contest(shortcut, {"cross_val_predict": plain_loop})


ROWS = [
    Row("loo SVM, 500 images", leave_one_out, ratio=15),
    Row("Linear SVM, 3 against 9, raw", partial(linear, "raw"), ratio=2),
    Row("Linear SVM, 3 against 9, rowcol", partial(linear, "rowcol"), ratio=10),
    Row("Linear SVM, 3 against 9, edges", partial(linear, "edges"), ratio=10),
    Row("RBF SVM, 10,000 x 10,000", rbf, ratio=3),
    Row("RBF SVM, 5 C x 2 gamma, credit_data", grid, ratio=3),
    Row("Linear SVM, MNIST / 255, 5 against 8", partial(scaled_pixels, (5, 8)), ratio=2),
    Row("Linear SVM, MNIST / 255, 4 against 9", partial(scaled_pixels, (4, 9)), ratio=2),
    Row("Linear SVM, employee_salaries", salaries, ratio=2),
    Row("Linear SVM, 500 classes", partial(many_classes, "linear"), ratio=2),
    Row("RBF SVM, 500 classes", partial(many_classes, "rbf"), ratio=2),
]
