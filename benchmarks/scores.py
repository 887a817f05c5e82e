"""Default scores on real tables, beside skrub's: `python -m benchmarks.scores [FILTER...]`.

Both sides get the same holdout. A filter is the start of a table's name, or a model's name.
"""

import sys
import tempfile
import time
import warnings
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import pandas as pd
from sklearn.compose import TransformedTargetRegressor
from sklearn.linear_model import LogisticRegression, Ridge
from sklearn.neighbors import KNeighborsClassifier, KNeighborsRegressor
from sklearn.preprocessing import StandardScaler
from sklearn.svm import SVC, SVR
from skrub import tabular_pipeline

import mlcore

DATA = Path(__file__).resolve().parents[2] / "shared" / "data"
# Each file's target, the columns that would give it away, and how pandas must be told to read it.
TABLES: dict[str, tuple[str, list[str], dict[str, Any]]] = {
    "studies/ames.csv": ("Sale_Price", [], {"keep_default_na": False}),
    "studies/auto.csv": ("mpg", [], {}),
    "studies/bank.csv": ("deposit", [], {}),
    "studies/bike_sharing.csv": ("cnt", ["casual", "registered", "instant"], {}),
    "studies/cells.csv": ("class", ["case"], {}),
    "studies/concrete.csv": ("compressive_strength", [], {}),
    "studies/credit_data.csv": ("Status", [], {}),
    "studies/default.csv": ("default", [], {}),
    "studies/employee_salaries.csv": ("current_annual_salary", [], {}),
    "studies/fine_foods.csv": ("score", [], {}),
    "studies/insurance.csv": ("charges", [], {}),
    "studies/khan_train.csv.gz": ("class", [], {}),
    "studies/lending_club.csv": ("Class", [], {}),
    "studies/mice_protein.csv": ("class", ["MouseID", "Genotype", "Treatment", "Behavior"], {}),
    "tables/adult-2000.csv": ("x14", [], {"header": None, "na_values": " ?"}),
    "tables/breast-cancer-wisconsin.data": ("x10", ["x0"], {"header": None, "na_values": "?"}),
    "tables/ecoli.data": ("x8", ["x0"], {"header": None, "sep": r"\s+"}),
    "tables/iris.data": ("x4", [], {"header": None}),
    "tables/penguins.csv": ("species", [], {}),
    "tables/titanic.csv": ("survived", ["alive"], {}),
    "tables/winequality-red.csv": ("quality", [], {"sep": ";"}),
}
# For classes and for numbers: our overrides, and what skrub's pipeline is given.
MODELS: dict[str, list[tuple[str, Any]]] = {
    "boosting": [("model=boosting", "classifier"), ("model=boosting", "regressor")],
    "knn": [("model=knn", KNeighborsClassifier()), ("model=knn", KNeighborsRegressor())],
    "svm": [("model=svm kernel=rbf", SVC()), ("model=svm kernel=rbf", SVR())],
    "linear": [("model=logistic", LogisticRegression(max_iter=1000)), ("model=ridge", Ridge())],
}
MOST_SVM_ROWS = 10_000


def compare(file: str, models: list[str], runs_dir: str) -> Iterator[list[str]]:
    """For each model: accuracy or R² on both sides, and their CPU seconds."""
    target, drop, reading = TABLES[file]
    frame = pd.read_csv(DATA / file, **reading)
    frame = frame.add_prefix("x") if "header" in reading else frame
    X, y = frame.drop(columns=[target, *drop]), frame[target]
    options = {"path": str(DATA / file), "target": target, "drop": drop}
    is_numbers = mlcore.component("dataset", "table", **options).schema.task == "regression"
    for model in models:
        if model == "svm" and len(frame) > MOST_SVM_ROWS:
            continue
        overrides, estimator = MODELS[model][is_numbers]
        start = time.process_time()
        result = mlcore.run(
            *overrides.split(), dataset="table", tracking="none", runs_dir=runs_dir, **options
        )
        middle = time.process_time()
        peer = tabular_pipeline(estimator)
        peer.set_params(**{key: 0 for key in peer.get_params() if key.endswith("random_state")})
        if is_numbers:
            peer = TransformedTargetRegressor(peer, transformer=StandardScaler())
        is_test = frame.index.isin(result.predictions.row)
        with warnings.catch_warnings(action="ignore"):
            score = peer.fit(X[~is_test], y[~is_test]).score(X[is_test], y[is_test])
        ours = result.metrics["r2" if is_numbers else "accuracy"]
        seconds = (middle - start, time.process_time() - middle)
        yield [model, f"{ours:.3f}", f"{score:.3f}", *(f"{each:.1f}" for each in seconds)]


def main(filters: list[str]) -> None:
    models = [name for name in MODELS if name in filters] or list(MODELS)
    starts = tuple(word for word in filters if word not in MODELS) or ""
    print("| Table | Model | mlcore | skrub | mlcore CPU s | skrub CPU s |\n" + "|---" * 6 + "|")
    with tempfile.TemporaryDirectory() as runs_dir:
        for file in TABLES:
            if (name := Path(file).name.partition(".")[0]).startswith(starts):
                for cells in compare(file, models, runs_dir):
                    print(f"| {name} | {' | '.join(cells)} |", flush=True)


if __name__ == "__main__":
    main(sys.argv[1:])
