"""Whether intervals and tests keep their word, on samples of real tables.

    python -m benchmarks.simulation FOLDER_OF_TABLES [--cache FOLDER]

Each draw takes some rows of a table and cross-validates models on them. The table's other rows
give the true score. The first fold alone serves as a holdout.
"""

import argparse
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np
import pandas as pd
import sklearn
from joblib import Memory
from scipy.stats import binomtest, t
from sklearn.linear_model import LogisticRegression, Ridge
from sklearn.model_selection import KFold, StratifiedKFold
from sklearn.tree import DecisionTreeClassifier, DecisionTreeRegressor
from tabulate import tabulate

from mlcore import Metric, Prediction
from mlcore.comparison.methods import paired_test
from mlcore.components.discovery import load_plugins
from mlcore.components.metrics import metrics_for
from mlcore.scoring.intervals import interval
from mlcore.scoring.scored_rows import ScoredRows
from mlcore.scoring.significance import corrected_t

FOLDS = 5
DRAWS = {100: 400, 500: 400, 2000: 200}
"""By the number of rows in a draw."""
MODELS = ("linear", "tree", "1-NN")
MOST_OTHER_ROWS = 10_000
NOISE = 0.5


@dataclass(frozen=True)
class Population:
    file: str
    target: str
    positive: str | None
    metrics: tuple[str, ...]
    sizes: tuple[int, ...] = tuple(DRAWS)
    drop: tuple[str, ...] = ()

    def load(self, folder: Path) -> tuple[np.ndarray, np.ndarray]:
        """The standardised numbers and the categories of few values, which keeps the fits quick."""
        table = pd.read_csv(folder / self.file).drop(columns=list(self.drop))
        y = table.pop(self.target)
        numbers = table.select_dtypes("number")
        few = table.drop(columns=numbers.columns).loc[:, lambda rest: rest.nunique() <= 4]
        parts = [((numbers - numbers.mean()) / numbers.std()).fillna(0)]
        parts += [pd.get_dummies(few[name], drop_first=True) for name in few]
        y = y.eq(self.positive).astype(int) if self.positive else y.astype(float)
        return np.hstack(parts).astype(np.float32), y.to_numpy()


POPULATIONS = (
    Population("bank.csv", "deposit", "yes", ("accuracy", "roc_auc")),
    Population("credit_data.csv", "Status", "bad", ("accuracy", "roc_auc"), (100, 500)),
    Population("bike_sharing.csv", "cnt", None, ("r2",), drop=("casual", "registered", "instant")),
    Population("ames.csv", "Sale_Price", None, ("r2",), (100, 500)),
)


def fit(name: str, X: np.ndarray, y: np.ndarray):
    """A function from rows to a number each: the target, or the positive class's probability."""
    if name == "1-NN":
        lengths = (X**2).sum(axis=1) / 2
        return lambda rows: y[(rows @ X.T - lengths).argmax(axis=1)].astype(float)
    if y.dtype.kind == "f":
        model = Ridge(alpha=10) if name == "linear" else DecisionTreeRegressor(random_state=0)
        return model.fit(X, y).predict
    linear = LogisticRegression(solver="newton-cholesky", tol=1e-3)
    model = (linear if name == "linear" else DecisionTreeClassifier(random_state=0)).fit(X, y)
    return lambda rows: model.predict_proba(rows)[:, 1]


def scored(actual: np.ndarray, numbers: np.ndarray, fold: np.ndarray | None = None) -> ScoredRows:
    rows = np.arange(len(actual))
    prediction = Prediction(numbers.astype(float))
    if actual.dtype.kind != "f":
        prediction = Prediction((numbers > 0.5).astype(int), np.c_[1 - numbers, numbers])
    return ScoredRows(actual, prediction, 0 * rows if fold is None else fold, rows)


def metrics_of(population: Population) -> list[Metric]:
    classes = ("0", "1") if population.positive else ()
    known = metrics_for(load_plugins().registry, classes, "1", rank_by="")
    return [known[name] for name in population.metrics]


def draws(population: Population, folder: Path, size: int) -> list[dict]:
    """For each draw, the models' predictions and true scores."""
    (X, y), metrics, found = population.load(folder), metrics_of(population), []
    for seed in range(DRAWS[size]):
        random = np.random.default_rng(seed)
        order = random.permutation(len(y))
        own, other = order[:size], order[size:][:MOST_OTHER_ROWS]
        splitter = StratifiedKFold if population.positive else KFold
        splits = list(splitter(FOLDS).split(own, y[own]))
        # A model is exactly as good on one noisy copy of the columns as on the other.
        copies = X[own] + NOISE * random.standard_normal((2, *X[own].shape), np.float32)
        draw = {"actual": y[own], "fold": np.empty(size, int)}
        for name in MODELS:
            made, on_others = np.empty((3, size)), np.empty(len(other))
            for fold, (train, test) in enumerate(splits):
                draw["fold"][test] = fold
                for version, columns in enumerate([*copies, X[own]]):
                    predict = fit(name, columns[train], y[own][train])
                    made[version, test] = predict(columns[test])
                if fold == 0:
                    first = on_others = predict(X[other])
                else:
                    on_others = on_others.copy()
                    on_others[fold::FOLDS] = predict(X[other[fold::FOLDS]])
            truths = {"holdout": scored(y[other], first), "kfold": scored(y[other], on_others)}
            draw[name] = {
                "twins": made[:2],
                "plain": made[2],
                **{(way, m.name): m.score(rows) for way, rows in truths.items() for m in metrics},
            }
        found.append(draw)
    return found


def rows_of(draw: dict, numbers: np.ndarray, evaluator: str) -> ScoredRows:
    rows = scored(draw["actual"], numbers, draw["fold"])
    return rows if evaluator == "kfold" else rows[rows.fold == 0]


def textbook_width(metric: Metric, rows: ScoredRows, value: float) -> float:
    """Of Wilson's interval, or the delta method's for R², taking all rows as independent."""
    if metric.name == "accuracy":
        return np.ptp(binomtest(round(value * len(rows)), len(rows)).proportion_ci(method="wilson"))
    if metric.name != "r2":
        return np.nan
    errors, spread = (
        (rows.actual - rows.prediction.values) ** 2,
        (rows.actual - rows.actual.mean()) ** 2,
    )
    influence = errors / errors.mean() - spread / spread.mean()
    margin = t.ppf(0.975, len(rows) - 1) * influence.std(ddof=1) / np.sqrt(len(rows))
    return (1 - value) * 2 * np.sinh(margin)


def coverage(found: list[dict], metric: Metric, model: str, evaluator: str) -> dict[str, float]:
    held, widths = [], []
    for draw in found:
        rows = rows_of(draw, draw[model]["plain"], evaluator)
        if (value := metric.score(rows)) is not None and (ends := interval(metric, rows, value)):
            held.append(ends[0] <= draw[model][evaluator, metric.name] <= ends[1])
            widths.append((ends[1] - ends[0], textbook_width(metric, rows, value)))
    width, textbook = np.median(widths, axis=0)
    return {"coverage %": 100 * np.mean(held), "width": width, "x textbook": width / textbook}


def is_called(metric: Metric, first: ScoredRows, second: ScoredRows) -> bool:
    if metric.score(first) is None:
        return False
    values = [metric.pseudo_values(rows, metric.score(rows)) for rows in (first, second)]
    return paired_test(metric, first, values)[1](values[0] - values[1]) < 0.05


def is_called_by_folds(metric: Metric, first: ScoredRows, second: ScoredRows) -> bool:
    """By Nadeau and Bengio's test, for comparison."""
    metric = replace(metric, per_fold=False)
    scores = [[metric.score(rows[fold]) for fold in rows.by_fold] for rows in (first, second)]
    gaps = np.subtract(*np.array(scores, float))
    return corrected_t(gaps[~np.isnan(gaps)], 1, FOLDS - 1) < 0.05


def verdicts(found: list[dict], metric: Metric, model: str, evaluator: str) -> dict[str, float]:
    def share(test, pair) -> float:
        both = ([rows_of(draw, numbers, evaluator) for numbers in pair(draw)] for draw in found)
        return 100 * np.mean([test(metric, *rows) for rows in both])

    def against_linear(draw):
        return draw["linear"]["plain"], draw[model]["plain"]

    figures = {"false verdicts %": share(is_called, lambda draw: draw[model]["twins"])}
    if model != "linear":
        key = evaluator, metric.name
        figures["true gap"] = np.mean([draw["linear"][key] - draw[model][key] for draw in found])
        figures["power %"] = share(is_called, against_linear)
        if evaluator == "kfold":
            figures["by folds %"] = share(is_called_by_folds, against_linear)
    return figures


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("tables", type=Path)
    parser.add_argument("--cache", help="keep the fitted predictions here, to try other methods")
    options = parser.parse_args()
    sklearn.set_config(assume_finite=True, skip_parameter_validation=True)
    cached, lines = Memory(options.cache, verbose=0).cache(draws), []
    for population in POPULATIONS:
        for size in population.sizes:
            found = cached(population, options.tables, size)
            lines += [
                {"evaluator": evaluator, "metric": metric.name, "table": population.file}
                | {"rows": size, "model": model}
                | coverage(found, metric, model, evaluator)
                | verdicts(found, metric, model, evaluator)
                for evaluator in ("kfold", "holdout")
                for metric in metrics_of(population)
                for model in MODELS
            ]
    lines.sort(key=lambda line: (line["evaluator"], line["metric"]))
    print(tabulate(lines, headers="keys", floatfmt=".3g"))


if __name__ == "__main__":
    main()
