"""Linear models and trees on real tables, against `GridSearchCV` and against each specialist.

A ratio is taken against a row's fastest peer, so a specialist has a row of its own.
"""

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
from sklearn import ensemble, linear_model
from sklearn.model_selection import cross_val_score

from benchmarks import Contest, Folders, Row
from benchmarks.grid_search import SEED, Study, folds, preprocessing, within
from mlcore import Array

_TARGETS = {"ames": "Sale_Price", "bank": "deposit", "lending_club": "Class"}
_C = np.logspace(-3, 2, 20)
_ALPHAS = {"ridge": np.logspace(-2, 3, 30), "lasso": np.logspace(1, 4, 30)}
# Trees differ with the order of the columns, and the peers' solvers stop early.
_TREES, _SOLVERS = within(0.05), within(0.01)


def _study(folders: Folders, table: str) -> Study:
    return Study(folders.studies / f"{table}.csv", _TARGETS[table])


def _against_grid_search(
    table: str, name: str, peer: Any, folders: Folders, **grid: Any
) -> Contest:
    study = _study(folders, table)
    return Contest(
        partial(study.sweep, f"model={name}", **grid),
        {"GridSearchCV": partial(study.grid_search, peer, **grid)},
        _SOLVERS,
    )


def _encoded_beforehand(study: Study) -> tuple[Array, Any]:
    """A specialist cannot preprocess inside its folds, so this leaks a little."""
    X, y = study.read()
    return preprocessing(X, "scaled").fit_transform(X), y


def logistic_cv(folders: Folders) -> Contest:
    study = _study(folders, "lending_club")

    def peer() -> Array:
        model = linear_model.LogisticRegressionCV(
            Cs=_C,
            l1_ratios=[0],
            scoring="roc_auc",
            max_iter=1000,
            n_jobs=2,
            refit=False,
            use_legacy_attributes=False,
        )
        model.set_params(cv=folds(model)).fit(*_encoded_beforehand(study))
        return model.scores_.mean(axis=0).ravel()

    ours = partial(study.sweep, "model=logistic", C=_C)
    return Contest(ours, {"LogisticRegressionCV": peer}, _SOLVERS)


def lasso_cv(folders: Folders) -> Contest:
    study, alphas = _study(folders, "ames"), _ALPHAS["lasso"]

    def peer() -> Array:
        model = linear_model.LassoCV(alphas=alphas, n_jobs=2)
        model.set_params(cv=folds(model)).fit(*_encoded_beforehand(study))
        return model.mse_path_.mean(axis=1)[::-1]

    return Contest(partial(study.sweep, "model=lasso", alpha=alphas), {"LassoCV": peer}, _SOLVERS)


def forest(folders: Folders) -> Contest:
    study = _study(folders, "bank")
    peer = partial(study.grid_search, ensemble.RandomForestClassifier(random_state=SEED), "one_hot")
    return Contest(partial(study.sweep, "model=forest"), {"GridSearchCV": peer}, _TREES)


def forest_intelex(folders: Folders) -> Contest:
    from sklearnex.ensemble import RandomForestClassifier

    study = _study(folders, "bank")
    peer = partial(study.grid_search, RandomForestClassifier(random_state=SEED), "one_hot")
    return Contest(partial(study.sweep, "model=forest"), {"intelex": peer}, _TREES)


def boosting(folders: Folders) -> Contest:
    study = _study(folders, "ames")
    categories = study.read()[0].select_dtypes(exclude="number").shape[1]
    model = ensemble.HistGradientBoostingRegressor(categorical_features=list(range(categories)))
    peer = partial(study.grid_search, model, "codes")
    return Contest(partial(study.sweep, "model=boosting"), {"GridSearchCV": peer}, _TREES)


def boosting_lightgbm(folders: Folders) -> Contest:
    from lightgbm import LGBMRegressor

    study = _study(folders, "ames")

    def peer() -> float:
        X, y = study.read()
        X = X.astype(dict.fromkeys(X.select_dtypes(exclude="number"), "category"))
        model = LGBMRegressor(n_jobs=1, verbose=-1)
        errors = cross_val_score(
            model, X, y, scoring="neg_mean_squared_error", cv=folds(model), n_jobs=2
        )
        return -errors.mean()

    return Contest(partial(study.sweep, "model=boosting"), {"LightGBM": peer}, within(0.1))


def _four_sizes(name: str, size: str, folders: Folders) -> Contest:
    run = partial(_study(folders, "lending_club").sweep, f"model={name}")
    return Contest(
        partial(run, **{size: [25, 50, 75, 100]}),
        {"the largest alone": partial(run, **{size: [100]})},
        lambda four, largest: four[-1] == largest[0],
    )


def _penalties(table: str, name: str, peer: Any, **grid: Any) -> Callable[[Folders], Contest]:
    return partial(_against_grid_search, table, name, peer, **grid)


_LOGISTIC = linear_model.LogisticRegression(max_iter=1000)
ROWS = [
    Row(
        "logistic, 20 values of C, lending_club",
        _penalties("lending_club", "logistic", _LOGISTIC, C=_C),
        ratio=5,
    ),
    Row("logistic, 20 values of C, against LogisticRegressionCV", logistic_cv),
    Row("logistic, one value, bank", _penalties("bank", "logistic", _LOGISTIC, C=[1]), ratio=2),
    Row(
        "ridge, 30 values, ames",
        _penalties("ames", "ridge", linear_model.Ridge(), alpha=_ALPHAS["ridge"]),
        ratio=15,
    ),
    Row(
        "lasso, 30 values, ames",
        _penalties("ames", "lasso", linear_model.Lasso(), alpha=_ALPHAS["lasso"]),
        ratio=10,
    ),
    Row("lasso, 30 values, against LassoCV", lasso_cv),
    Row("forest, bank", forest, ratio=1.2),
    Row("forest, bank, against intelex", forest_intelex),
    Row("boosting with native categories, ames", boosting, ratio=1),
    Row("boosting, ames, against LightGBM", boosting_lightgbm),
    Row(
        "four sizes of a forest, lending_club",
        partial(_four_sizes, "forest", "n_estimators"),
        ratio=0.83,
    ),
    Row(
        "four sizes of boosting, lending_club",
        partial(_four_sizes, "boosting", "max_iter"),
        ratio=0.83,
    ),
]
