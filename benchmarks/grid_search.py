"""Five folds on a table, reading the file included: mlcore, and the scikit-learn that it replaces.

Both sides return one score for each candidate: the AUC for two classes, else the squared error.
"""

import tempfile
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any, Literal

import numpy as np
import pandas as pd
from sklearn.base import is_classifier
from sklearn.compose import make_column_transformer
from sklearn.impute import MissingIndicator, SimpleImputer
from sklearn.model_selection import GridSearchCV, KFold, StratifiedKFold
from sklearn.pipeline import Pipeline, make_pipeline
from sklearn.preprocessing import OneHotEncoder, OrdinalEncoder, StandardScaler

import mlcore

Encoding = Literal["scaled", "one_hot", "codes"]
SEED = 0


@dataclass(frozen=True)
class Study:
    path: Path
    target: str

    def sweep(self, *overrides: str, **grid: Sequence[Any]) -> mlcore.Array:
        """mlcore's scores. As in `GridSearchCV`, the keys vary in alphabetical order."""
        swept = [f"{key}={','.join(map(str, grid[key]))}" for key in sorted(grid)]
        table = ("dataset=table", f"path={self.path}", f"target={self.target}")
        with tempfile.TemporaryDirectory() as folder:
            settings = ("evaluator=kfold", f"seed={SEED}", "tracking=none", f"runs_dir={folder}")
            results = mlcore.sweep(*table, *settings, *overrides, *swept)
        scores = [result.metrics for result in results]
        return np.array([own["rmse"] ** 2 if "rmse" in own else own["roc_auc"] for own in scores])

    def grid_search(
        self, model: Any, encoding: Encoding = "scaled", **grid: Sequence[Any]
    ) -> mlcore.Array:
        """The peer's scores, with the preprocessing inside each fold, on both cores."""
        X, y = self.read()
        search = GridSearchCV(
            Pipeline([("columns", preprocessing(X, encoding)), ("model", model)]),
            {f"model__{key}": list(values) for key, values in grid.items()},
            scoring=scoring(model),
            cv=folds(model),
            n_jobs=2,
            refit=False,
        )
        return np.abs(search.fit(X, y).cv_results_["mean_test_score"])

    def read(self) -> tuple[pd.DataFrame, pd.Series]:
        # "None" is a category in one of the tables.
        frame = pd.read_csv(self.path, keep_default_na=False, na_values=["", "NA"])
        return frame.drop(columns=self.target), frame[self.target]


def preprocessing(X: pd.DataFrame, encoding: Encoding) -> Any:
    """What mlcore does by default. With `codes`, the categories come first."""
    numbers = list(X.select_dtypes("number"))
    categories = [name for name in X if name not in numbers]
    if encoding == "codes":
        codes = OrdinalEncoder(handle_unknown="use_encoded_value", unknown_value=np.nan)
        return make_column_transformer((codes, categories), remainder="passthrough")
    scaler = StandardScaler() if encoding == "scaled" else "passthrough"
    return make_column_transformer(
        (make_pipeline(SimpleImputer(strategy="median"), scaler), numbers),
        (MissingIndicator(error_on_new=False), [name for name in numbers if X[name].hasnans]),
        (OneHotEncoder(handle_unknown="ignore", sparse_output=False), categories),
    )


def folds(model: Any) -> Any:
    splitter = StratifiedKFold if is_classifier(model) else KFold
    return splitter(5, shuffle=True, random_state=SEED)


def scoring(model: Any) -> str:
    return "roc_auc" if is_classifier(model) else "neg_mean_squared_error"


def within(share: float) -> Callable[[mlcore.Array, mlcore.Array], bool]:
    """Scores agree if they differ by at most this share."""
    return partial(np.allclose, rtol=share)
