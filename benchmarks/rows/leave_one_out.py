"""Leave-one-out for the stump and least squares, against refitting for every row."""

from functools import partial
from typing import Any

import numpy as np
from sklearn.model_selection import LeaveOneOut, cross_val_predict

import mlcore
from benchmarks import Contest, Folders, Row
from mlcore import Array


def _contest(name: str, peer: Any, X: Array, y: Array, agree: Any) -> Contest:
    return Contest(
        partial(mlcore.component("model", name).leave_one_out, X, y),
        {"cross_val_predict": partial(cross_val_predict, peer, X, y, cv=LeaveOneOut())},
        agree,
    )


def _linear(rows: int) -> tuple[Array, Array]:
    random = np.random.default_rng(0)
    X = random.normal(size=(rows, 20))
    return X, X @ random.normal(size=20) + random.normal(size=rows)


def stump(_: Folders) -> Contest:
    from sklearn.tree import DecisionTreeClassifier

    X, y = _linear(2_000)

    def agree(ours: Array, _: Array) -> bool:
        """The tree splits by impurity and the stump by accuracy, so check the stump's own loop."""
        model = mlcore.component("model", "stump")
        return np.array_equal(ours, cross_val_predict(model, X, y > 0, cv=LeaveOneOut()))

    return _contest("stump", DecisionTreeClassifier(max_depth=1), X, y > 0, agree)


def ols(_: Folders) -> Contest:
    from sklearn.linear_model import LinearRegression

    return _contest("ols", LinearRegression(), *_linear(5_000), agree=np.allclose)


ROWS = [
    Row("loo stump, 2,000 x 20", stump, ratio=50),
    Row("loo OLS, 5,000 x 20", ols, ratio=500),
]
