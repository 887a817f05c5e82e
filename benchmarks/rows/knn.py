"""kNN fit and predict. Peers get float32 images, on which they are fastest."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property, partial
from typing import Any, Literal

import numpy as np

import mlcore
from benchmarks import Contest, Folders, Row
from benchmarks.rows.leave_one_out import every_row_left_out
from mlcore import Array

K = 4


@dataclass
class Problem:
    """Without `queries`, each row is predicted from the others."""

    train: Array
    labels: Array
    queries: Array | None = None
    metric: str = "euclidean"

    def against(self, *peers: Callable[[], Array]) -> Contest:
        named = {peer.__name__.replace("_", "-"): peer for peer in peers}
        return Contest(partial(self.ours, mlcore.component("model", "knn")), named, self.agree)

    def ours(self, model: Any) -> Any:
        model.set_params(k=K, metric=self.metric)
        if self.queries is None:
            return every_row_left_out(model, self.train, self.labels)
        return model.fit(self.train, self.labels).predict(self.queries)

    @cached_property
    def floats(self) -> list[Any]:
        """Converted during the first peer's warm-up."""
        return [
            rows.astype(np.float32) if rows is not None and rows.dtype.kind != "f" else rows
            for rows in (self.train, self.queries)
        ]

    def scikit_learn(self) -> Any:
        from sklearn.neighbors import KNeighborsClassifier

        return self._fit_predict(KNeighborsClassifier)

    def intelex(self) -> Any:
        from sklearnex.neighbors import KNeighborsClassifier

        return self._fit_predict(KNeighborsClassifier)

    def faiss(self) -> Any:
        import faiss

        train, queries = self.floats
        metric = faiss.METRIC_L1 if self.metric == "manhattan" else faiss.METRIC_L2
        votes = self.labels[faiss.knn(queries, train, K, metric)[1]]
        return (votes[:, :, None] == np.arange(votes.max() + 1)).sum(axis=1).argmax(axis=1)

    def cross_val_predict(self) -> Any:
        from sklearn.model_selection import LeaveOneOut, cross_val_predict
        from sklearn.neighbors import KNeighborsClassifier

        model = KNeighborsClassifier(K)
        return cross_val_predict(model, self.floats[0], self.labels, cv=LeaveOneOut())

    def _fit_predict(self, classifier: Any) -> Any:
        train, queries = self.floats
        model = classifier(n_neighbors=K, metric=self.metric, n_jobs=-1)
        return model.fit(train, self.labels).predict(queries)

    def agree(self, ours: Array, theirs: Array, k: int = K) -> bool:
        """PredictionTable may differ only where the last neighbour ties with the next row."""
        from scipy.spatial.distance import cdist

        asked = self.train if self.queries is None else self.queries
        last = k if self.queries is None else k - 1
        train = self.train.astype(np.float64)
        metric = "cityblock" if self.metric == "manhattan" else self.metric
        for row in np.flatnonzero(ours != theirs):
            distances = np.sort(cdist(asked[[row]], train, metric)[0])
            if not np.isclose(distances[last], distances[last + 1], rtol=1e-5, atol=0):
                return False
        return True


def images(
    folders: Folders,
    dataset: Literal["mnist", "fashion"] = "mnist",
    features: str = "raw",
    metric: str = "euclidean",
) -> Contest:
    train, labels = folders.images(dataset, "train")
    queries = folders.images(dataset, "t10k")[0]
    if features != "raw":
        step = mlcore.component("features", features, image_shape=(28, 28)).fit(train)
        train, queries = step.transform(train), step.transform(queries)
    problem = Problem(train, labels, queries, metric)
    if metric == "manhattan":
        # scikit-learn takes minutes here, many times as long as either of these.
        return problem.against(problem.intelex, problem.faiss)
    return problem.against(problem.scikit_learn, problem.intelex, problem.faiss)


def structureless(rows: int, columns: int, _: Folders) -> Contest:
    """Normal noise, and a quarter as many queries."""
    random = np.random.default_rng(0)
    train, queries = random.normal(size=(rows, columns)), random.normal(size=(rows // 4, columns))
    problem = Problem(train, random.integers(10, size=rows), queries)
    return problem.against(problem.scikit_learn)


def leave_out_all(folders: Folders) -> Contest:
    parts = zip(folders.images("mnist", "train"), folders.images("mnist", "t10k"), strict=True)
    rows, labels = map(np.concatenate, parts)
    problem = Problem(rows, labels)
    return problem.against(problem.scikit_learn)


def leave_out_few(folders: Folders) -> Contest:
    rows, labels = folders.images("mnist", "train")
    problem = Problem(rows[:2000], labels[:2000])
    return problem.against(problem.cross_val_predict)


ROWS = [
    Row("kNN, MNIST raw", images, ratio=5),
    Row("kNN, Fashion-MNIST", partial(images, dataset="fashion"), ratio=4),
    Row("kNN, MNIST binarized", partial(images, features="binarized"), ratio=4),
    Row("kNN, MNIST manhattan", partial(images, metric="manhattan"), ratio=2),
    Row("kNN, MNIST rowcol", partial(images, features="rowcol"), ratio=2),
    Row("kNN, MNIST edges", partial(images, features="edges"), ratio=2),
    *(
        Row(f"kNN, noise {rows:,} x {columns}", partial(structureless, rows, columns), ratio=1.5)
        for rows, columns in [(200_000, 3), (50_000, 30), (20_000, 500)]
    ),
    Row("kNN loo, 70,000 images", leave_out_all, ratio=5),
    Row("kNN loo, 2,000 images", leave_out_few, ratio=50),
]
