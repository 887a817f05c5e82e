"""Permutation importance: how much worse the score gets when one column's values are shuffled."""

from collections.abc import Iterator

import numpy as np

from mlcore.dataset import Array
from mlcore.engine.choosing import Chooser
from mlcore.engine.pipeline import FittedPipeline
from mlcore.errors import InputError
from mlcore.scoring.prediction import Prediction
from mlcore.storage.records import Importance
from mlcore.system.progress import progress

_MOST_COLUMNS = 5_000
_MOST_ROWS = 10_000
_MOST_PREDICTIONS = 2_000_000
_MOST_SCORES = 50_000_000
_FEWEST_ROWS = 100
_MOST_SHUFFLES = 5
_ENOUGH_SHUFFLED_ROWS = 5_000
_BLOCK_CELLS = 2_000_000
_JACKKNIFE_BLOCKS = 20


def check_importance(chooser: Chooser) -> None:
    data, evaluation = chooser.splitting.data, chooser.splitting.evaluation
    if evaluation.on_training_rows:
        raise InputError(
            "importance=true needs held-out rows, and this evaluator scores training rows. "
            "Choose another evaluator=."
        )
    if data.X.shape[1] > _MOST_COLUMNS:
        raise InputError(
            f"importance=true would shuffle {data.X.shape[1]:,} columns; the limit is "
            f"{_MOST_COLUMNS:,}."
        )
    if len(np.unique(_blocks(chooser, chooser.splitting.scored[0]))) < 2:
        raise InputError(
            "importance=true needs at least two test rows, or two groups of them. "
            "evaluator=kfold tests them all."
        )


def measure_importance(chooser: Chooser, notes: list[str]) -> list[Importance]:
    """By the user's own columns, in the unit of the ranking metric, largest first."""
    data = chooser.splitting.data
    random = np.random.default_rng(chooser.config["seed"])
    positions, folds = chooser.splitting.scored
    width, classes = data.X.shape[1], max(len(data.schema.classes), 1)
    affordable_rows = min(_MOST_PREDICTIONS, _MOST_SCORES // classes) // width
    most = min(max(affordable_rows, _FEWEST_ROWS), _MOST_ROWS)
    if len(positions) > most:
        notes.append(f"Importance was measured on {most:,} of the {len(positions):,} test rows.")
        some = np.sort(random.choice(len(positions), most, replace=False))
        positions, folds = positions[some], folds[some]
    shuffled_rows = min(affordable_rows, _ENOUGH_SHUFFLED_ROWS)
    shuffles = min(max(shuffled_rows // len(positions), 1), _MOST_SHUFFLES)
    # Shuffled across folds, since a fold of leave-one-out has no second row to swap with.
    donors = np.column_stack([random.permutation(positions) for _ in range(shuffles)]).ravel()
    blocks = _blocks(chooser, positions)
    positions, folds, blocks = (np.repeat(each, shuffles) for each in (positions, folds, blocks))

    by_fold = []
    for fold in progress(np.unique(folds).tolist(), "Importance"):
        own = folds == fold
        by_fold.append(list(_predict(chooser.pipeline(fold), data.X, positions[own], donors[own])))
    samples = [np.ones(len(blocks), bool), *(blocks != block for block in np.unique(blocks))]
    actual = data.y[positions]

    def merits(parts: tuple[Prediction, ...]) -> Array:
        """On all the rows, then without each block of them."""
        joined = Prediction.join(parts)
        return np.array([chooser.metric.merit(actual[s], joined[s], folds[s]) for s in samples])

    intact, *shuffled = map(merits, zip(*by_fold, strict=True))
    found = map(_with_interval, data.schema.columns, (intact - each for each in shuffled))
    return sorted(found, key=lambda importance: -importance["mean"])


def _predict(
    pipeline: FittedPipeline, X: Array, rows: Array, donors: Array
) -> Iterator[Prediction]:
    """For the rows as they are, then with each column in turn taken from the donors."""
    yield pipeline.predict(X[rows])
    width = X.shape[1]
    # Several columns in one call, since a model's cost for each call can exceed that for the rows.
    step = max(_BLOCK_CELLS // (len(rows) * width), 1)
    for start in range(0, width, step):
        columns = range(start, min(start + step, width))
        copies = np.tile(X[rows], (len(columns), 1, 1))
        for copy, column in zip(copies, columns, strict=True):
            copy[:, column] = X[donors, column]
        prediction = pipeline.predict(copies.reshape(-1, width))
        yield from (prediction[i * len(rows) : (i + 1) * len(rows)] for i in range(len(columns)))


def _blocks(chooser: Chooser, positions: Array) -> Array:
    """Sets of rows that hardly depend on each other: whole groups, stretches of time, or any."""
    data, evaluation = chooser.splitting.data, chooser.splitting.evaluation
    if evaluation.over_time:
        return np.arange(len(positions)) * _JACKKNIFE_BLOCKS // len(positions)
    units = positions if evaluation.groups is None else evaluation.groups[positions]
    _, first, unit_of_row = np.unique(units, return_index=True, return_inverse=True)
    # Dealt out class by class, so that every block has its share of a rare one.
    labels = data.y[positions[first]] if data.schema.classes else np.zeros(len(first))
    places = np.argsort(np.argsort(labels, kind="stable"))
    blocks: Array = places[unit_of_row] % _JACKKNIFE_BLOCKS
    return blocks


def _with_interval(column: str, losses: Array) -> Importance:
    """The jackknife: the spread of the figure when each block is left out gives its error."""
    from scipy.special import stdtrit

    mean, left_out = float(losses[0]), losses[1:]
    freedom = len(left_out) - 1
    margin = float(stdtrit(freedom, 0.975) * np.sqrt(freedom) * left_out.std())
    return Importance(column=column, mean=mean, low=mean - margin, high=mean + margin)
