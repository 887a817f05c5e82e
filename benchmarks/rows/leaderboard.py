"""`experiment=leaderboard`, against a script that searches the same grids family by family."""

from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import yaml
from sklearn import dummy, ensemble, linear_model, neighbors, svm, tree
from sklearn.compose import TransformedTargetRegressor
from sklearn.preprocessing import StandardScaler

from benchmarks import Contest, Folders, Row
from benchmarks.grid_search import SEED, Encoding, Study
from mlcore import Array

_PRESET = Path(__file__).parents[2] / "conf" / "experiment" / "leaderboard.yaml"
Family = tuple[Any, Encoding, dict[str, list[Any]]]


def _families(study: Study) -> list[Family]:
    """`rule` and `stump` have no counterpart, so the script is spared them."""
    grids = yaml.safe_load(_PRESET.read_text())["hydra"]["sweeper"]["params"]

    def grid(key: str, as_: str = "") -> dict[str, list[Any]]:
        return {as_ or key.partition(".")[2]: yaml.safe_load(f"[{grids[key]}]")}

    X, y = study.read()
    kind = "Regressor" if y.dtype.kind in "if" else "Classifier"

    def build(module: Any, name: str, **values: Any) -> Any:
        return getattr(module, name + kind)(**values)

    coded = list(range(X.select_dtypes(exclude="number").shape[1]))
    boosting = build(ensemble, "HistGradientBoosting", categorical_features=coded)
    forest = build(ensemble, "RandomForest", random_state=SEED)
    families: list[Family] = [
        (build(dummy, "Dummy"), "codes", {}),
        (build(neighbors, "KNeighbors"), "scaled", grid("knn.k", "n_neighbors")),
        (build(tree, "DecisionTree", random_state=SEED), "one_hot", grid("tree.max_depth")),
        (forest, "one_hot", grid("forest.n_estimators")),
        (boosting, "codes", grid("boosting.max_iter")),
    ]
    if kind == "Classifier":
        logistic = linear_model.LogisticRegression(max_iter=1000)
        return [
            *families,
            (logistic, "scaled", grid("logistic.C")),
            (svm.SVC(), "scaled", grid("svm.C")),
        ]
    scaled_target = partial(TransformedTargetRegressor, transformer=StandardScaler())
    return [
        *families,
        (linear_model.LinearRegression(), "scaled", {}),
        (linear_model.Ridge(), "scaled", grid("ridge.alpha")),
        (scaled_target(linear_model.Lasso()), "scaled", grid("lasso.alpha", "regressor__alpha")),
        (scaled_target(svm.SVR()), "scaled", grid("svm.C", "regressor__C")),
    ]


def _same_best(best: Any, ours: Array, theirs: Array) -> bool:
    return bool(np.isclose(best(ours.astype(float)), best(theirs), rtol=0.05))


def _contest(table: str, target: str, best: Any, folders: Folders) -> Contest:
    """`best` picks the winning score: the highest AUC, or the least squared error."""
    study = Study(folders.studies / f"{table}.csv", target)
    ours = partial(study.sweep, "experiment=leaderboard")
    if best is None:
        return Contest(ours)
    families = _families(study)

    def script() -> Array:
        return np.concatenate(
            [study.grid_search(model, how, **grid) for model, how, grid in families]
        )

    return Contest(ours, {"GridSearchCV": script}, partial(_same_best, best))


ROWS = [
    Row("leaderboard, credit_data", partial(_contest, "credit_data", "Status", np.nanmax), ratio=2),
    Row("leaderboard, ames", partial(_contest, "ames", "Sale_Price", np.nanmin), ratio=2),
    Row("leaderboard, bank", partial(_contest, "bank", "deposit", None), seconds=120),
]
