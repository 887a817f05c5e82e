"""Leave-one-out through the shortcuts, against refitting for every row."""

import tempfile
from functools import partial
from typing import Any

import numpy as np
from sklearn.datasets import load_breast_cancer
from sklearn.linear_model import LinearRegression
from sklearn.model_selection import LeaveOneOut, cross_val_predict
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.svm import SVC
from sklearn.tree import DecisionTreeClassifier

import mlcore
from benchmarks import Contest, Folders, Row
from benchmarks.grid_search import Encoding, Study, preprocessing
from mlcore import Array


def every_row_left_out(model: Any, X: Array, y: Array) -> Array:
    """A bare model's shortcut, on data where it is sure of every row."""
    (answer,), _ = model.predict_left_out(mlcore.LeftOut(X, y, np.arange(len(y))), [model])
    return np.asarray(answer.values if isinstance(answer, mlcore.Prediction) else answer)


def _contest(name: str, peer: Any, X: Array, y: Array, agree: Any) -> Contest:
    return Contest(
        partial(every_row_left_out, mlcore.component("model", name), X, y),
        {"cross_val_predict": partial(cross_val_predict, peer, X, y, cv=LeaveOneOut())},
        agree,
    )


def _linear(rows: int) -> tuple[Array, Array]:
    random = np.random.default_rng(0)
    X = random.normal(size=(rows, 20))
    return X, X @ random.normal(size=20) + random.normal(size=rows)


def stump(_: Folders) -> Contest:
    X, y = _linear(2_000)

    def agree(ours: Array, _: Array) -> bool:
        """The tree splits by impurity and the stump by accuracy, so check the stump's own loop."""
        model = mlcore.component("model", "stump")
        return np.array_equal(ours, cross_val_predict(model, X, y > 0, cv=LeaveOneOut()))

    return _contest("stump", DecisionTreeClassifier(max_depth=1), X, y > 0, agree)


def ols(_: Folders) -> Contest:
    return _contest("ols", LinearRegression(), *_linear(5_000), agree=np.allclose)


def _run(*overrides: str) -> Array:
    with tempfile.TemporaryDirectory() as folder:
        result = mlcore.run(*overrides, "evaluator=loo", "tracking=none", f"runs_dir={folder}")
        return np.asarray(result.predictions.predicted)


def _nearly_all_equal(ours: Array, theirs: Array) -> bool:
    """Least squares has many answers for a row alone in its category, and distances can tie."""
    same = np.isclose(ours, theirs) if theirs.dtype.kind == "f" else ours == theirs
    return bool(same.mean() >= 0.99)


def table(name: str, target: str, model: str, folders: Folders, drop: str = "") -> Contest:
    """Whole runs with the default preprocessing, reading the file included."""
    study = Study(folders.studies / f"{name}.csv", target)
    peers: dict[str, tuple[Any, Encoding]] = {
        "knn": (KNeighborsClassifier(), "scaled"),
        "ols": (LinearRegression(), "scaled"),
        "stump": (DecisionTreeClassifier(max_depth=1), "one_hot"),
    }
    peer, encoding = peers[model]

    def as_accurate(ours: Array, theirs: Array) -> bool:
        """The tree splits by impurity and the stump by accuracy, so their rows differ."""
        actual = study.read()[1].to_numpy()
        return bool(np.mean(ours == actual) >= np.mean(theirs == actual) - 0.01)

    def plain_loop() -> Any:
        X, y = study.read()
        X = X.drop(columns=drop.split())
        steps = make_pipeline(preprocessing(X, encoding), peer)
        return cross_val_predict(steps, X, y, cv=LeaveOneOut(), n_jobs=2)

    source = ("dataset=table", f"path={study.path}", f"target={target}", f"drop=[{drop}]")
    ours = partial(_run, *source, f"model={model}")
    agree = as_accurate if model == "stump" else _nearly_all_equal
    return Contest(ours, {"cross_val_predict": plain_loop}, agree)


def svm(_: Folders) -> Contest:
    def plain_loop() -> Any:
        data, steps = load_breast_cancer(), make_pipeline(StandardScaler(), SVC(kernel="linear"))
        predicted = cross_val_predict(steps, data.data, data.target, cv=LeaveOneOut(), n_jobs=2)
        return data.target_names[predicted]

    ours = partial(_run, "dataset=breast_cancer", "model=svm")
    return Contest(ours, {"cross_val_predict": plain_loop})


ROWS = [
    Row("loo stump, 2,000 x 20", stump, ratio=50),
    Row("loo OLS, 5,000 x 20", ols, ratio=500),
    Row("loo kNN, cells", partial(table, "cells", "class", "knn", drop="case"), ratio=50),
    Row("loo kNN, credit_data", partial(table, "credit_data", "Status", "knn"), ratio=50),
    Row("loo OLS, insurance", partial(table, "insurance", "charges", "ols"), ratio=100),
    Row("loo OLS, ames", partial(table, "ames", "Sale_Price", "ols"), ratio=100),
    Row("loo stump, credit_data", partial(table, "credit_data", "Status", "stump"), ratio=50),
    Row("loo SVM, breast_cancer", svm, ratio=3),
]
