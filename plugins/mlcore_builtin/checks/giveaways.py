"""Columns that restate the target, alone or a few together."""

from collections.abc import Iterator

import numpy as np

from mlcore import Array, Dataset, GiveawayNote, Schema, listing, shell_argument
from mlcore_builtin.checks.columns import described, sample_rows
from mlcore_builtin.checks.dependence import FEWEST_SUBJECTS, offer_groups

_FEWEST_ROWS = 12
# The share of the target that one column must explain. Iris's petals, between its two most
# different species, reach 0.96, and a careful calibration passes 0.99.
_GIVES_AWAY_CLASS = 0.99
_GIVES_AWAY_NUMBER = 0.999
_MOST_TOGETHER = 4
_FEWEST_ROWS_A_COLUMN = 15
_MOST_LEVELS = 12


def giveaway_columns(data: Dataset) -> Iterator[str]:
    """Columns that restate the target, alone or a few together."""
    schema = data.schema
    if schema.image_shape or len(schema.columns) < 2 or len(data) < _FEWEST_ROWS:
        return
    rows = sample_rows(data.X)
    X, y = data.X[rows].astype(np.float64), data.y[rows]
    if y.min() == y.max():
        return
    explained = _explained_by_numbers(X, y, bool(schema.classes))
    for position, name in enumerate(schema.columns):
        if name in schema.categories:
            groups = np.unique(X[:, position], return_inverse=True)[1]
            explained[position] = _explained_by_groups(groups, y, bool(schema.classes))
    if schema.classes:
        # A refund, or a lifeboat's number, gives the answer away just by being there.
        absent = np.isnan(X) | (X == 0)
        for position in np.flatnonzero(absent.any(axis=0) & ~absent.all(axis=0)).tolist():
            by_presence = _explained_by_groups(absent[:, position].astype(np.intp), y, True)
            explained[position] = max(explained[position], by_presence)
        # In a file sorted by class, so does a sample number or a time.
        if np.count_nonzero(np.diff(y)) < len(np.unique(y)) <= len(y) / 3:
            explained[(np.diff(X, axis=0) > 0).all(axis=0)] = 1
    enough = _GIVES_AWAY_CLASS if schema.classes else _GIVES_AWAY_NUMBER
    if alone := np.flatnonzero(explained >= enough).tolist():
        yield _note(data, alone, "gives" if len(alone) == 1 else "each give")
        return
    together = _defining(X, y) if schema.classes else _adding_up(schema, X, y)
    # With no other column to use, it is simply a problem that has an exact answer.
    if 0 < len(together) < len(schema.columns):
        yield _note(data, sorted(together), "gives" if len(together) == 1 else "together give")


def _note(data: Dataset, positions: list[int], verb: str) -> str:
    schema = data.schema
    names = [schema.columns[position] for position in positions]
    subject = listing([described(schema, name) for name in names], 5)
    drop = shell_argument("drop", names[0] if len(names) == 1 else names[:20])
    note = (
        f"Column{'' if len(names) == 1 else 's'} {subject} {verb} away the target {schema.target}. "
        f"If that is not known at prediction time, {drop} leaves it out of a table."
    )
    many = max(FEWEST_SUBJECTS, 2 * len(schema.classes))
    offers = [offer_groups(name) for name in names if len(schema.categories.get(name, ())) >= many]
    return GiveawayNote(" ".join([note, *offers[:1]]), names)


def _adding_up(schema: Schema, X: Array, y: Array) -> list[int]:
    """A few numbers of which the target is a weighted sum, or a product."""
    is_number = np.array([name not in schema.categories for name in schema.columns])
    with np.errstate(all="ignore"):
        for inputs, target in ((X, y), (np.log(X), np.log(y))):
            usable = np.flatnonzero(is_number & np.isfinite(inputs).all(axis=0))
            if np.isfinite(target).all() and (
                found := _forward_selection(inputs[:, usable], target)
            ):
                return [int(usable[position]) for position in found]
    return []


def _forward_selection(X: Array, y: Array) -> list[int]:
    """Add the column that explains most of what is left, until next to nothing is."""
    X, y = (np.nan_to_num((each - each.mean(axis=0)) / np.ptp(each, axis=0)) for each in (X, y))
    total = y @ y
    chosen: list[int] = []
    for _ in range(min(_MOST_TOGETHER, X.shape[1], len(y) // _FEWEST_ROWS_A_COLUMN)):
        lengths = np.einsum("ij,ij->j", X, X)
        chosen.append(int(np.argmax(np.where(lengths > 1e-12, (y @ X) ** 2 / lengths, 0))))
        direction = X[:, chosen[-1]] / np.sqrt(lengths[chosen[-1]])
        X, y = X - np.outer(direction, direction @ X), y - direction * (direction @ y)
        if y @ y <= (1 - _GIVES_AWAY_NUMBER) * total:
            return chosen if len(chosen) > 1 else []
    return []


def _defining(X: Array, y: Array) -> list[int]:
    """A few columns of few values whose combination is the class."""
    few_at_first = np.count_nonzero(np.diff(np.sort(X[:100], axis=0), axis=0) > 0, axis=0)
    levels = {}
    for position in np.flatnonzero(few_at_first < _MOST_LEVELS).tolist():
        values, codes = np.unique(X[:, position], return_inverse=True)
        if 1 < len(values) <= _MOST_LEVELS:
            levels[position] = codes
    groups = np.zeros(len(y), np.intp)
    chosen: list[int] = []
    for _ in range(min(_MOST_TOGETHER, len(levels))):
        chosen.append(max(levels, key=lambda c: _purity(groups * _MOST_LEVELS + levels[c], y)))
        joined = groups * _MOST_LEVELS + levels.pop(chosen[-1])
        groups = np.unique(joined, return_inverse=True)[1]
        if _FEWEST_ROWS_A_COLUMN * groups.max() > len(y):
            break
        if _explained_by_groups(groups, y, True) >= _GIVES_AWAY_CLASS:
            return chosen
    return []


def _purity(groups: Array, y: Array) -> float:
    """The rows that a guess drawn from their own group would get right."""
    width = y.max() + 1
    counts = np.bincount(groups * width + y, minlength=(groups.max() + 1) * width)
    counts = counts.reshape(-1, width)
    return float(np.sum((counts**2).sum(axis=1) / np.maximum(counts.sum(axis=1), 1)))


def _explained_by_numbers(X: Array, y: Array, y_is_classes: bool) -> Array:
    """For each column, the share of its variance that goes with the class, or with y's line."""
    known = ~np.isnan(X)
    counts = known.sum(axis=0)

    def centred(values: Array) -> Array:
        values = np.where(known, values, 0)
        return np.where(known, values - values.sum(axis=0) / counts, 0)

    with np.errstate(all="ignore"):
        # Less the maximum, a constant column is exactly zero, with no rounding left to explain.
        x = centred(X - np.fmax.reduce(X))
        if y_is_classes:
            members = (y == np.unique(y)[:, None]).astype(np.float64)
            sizes = members @ known
            shared = np.nansum((members @ x) ** 2 / sizes, axis=0)
            # Classes of one row have no spread, and shared values tell no classes apart.
            enough = (counts >= 3 * len(members)) & _tell_apart(members @ x / sizes)
        else:
            target = centred(y[:, None])
            shared = (x * target).sum(axis=0) ** 2 / (target**2).sum(axis=0)
            enough = counts >= _FEWEST_ROWS
        explained: Array = np.nan_to_num(shared / (x**2).sum(axis=0)) * enough
    return explained


def _tell_apart(class_means: Array) -> Array:
    """Whether each column's class means all differ."""
    steps = np.diff(np.sort(class_means, axis=0), axis=0)
    return np.asarray((steps > 1e-9 * steps.sum(axis=0)).all(axis=0))


def _explained_by_groups(groups: Array, y: Array, y_is_classes: bool) -> float:
    """The share of the baseline's error that goes once each group has its own guess."""
    sizes = np.bincount(groups)
    if 4 * len(sizes) > len(y):
        return 0.0
    if not y_is_classes:
        y = y / np.abs(y).max()
        means = np.bincount(groups, y) / sizes
        return float(1 - (y - means[groups]).var() / y.var())
    width = y.max() + 1
    counts = np.bincount(groups * width + y, minlength=len(sizes) * width).reshape(-1, width)
    baseline_errors = len(y) - counts.sum(axis=0).max()
    errors = len(y) - counts.max(axis=1).sum()
    return float(1 - errors / baseline_errors) if baseline_errors >= 4 else 0.0
