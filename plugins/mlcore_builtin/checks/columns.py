"""Columns that decide a score on their own: by their scale, or by restating the target."""

from collections.abc import Callable, Iterator

import numpy as np

from mlcore import Array, Context, Dataset, Schema, listing, spell

_SAMPLE_CELLS = 200_000
_FEWEST_ROWS = 12
# The share of the target that one column must explain. Iris's petals, between its two most
# different species, reach 0.96, and a careful calibration passes 0.99.
_GIVES_AWAY_CLASS = 0.99
_GIVES_AWAY_NUMBER = 0.999


def dominant_column(context: Context, model_input: Callable[[], Dataset]) -> Iterator[str]:
    schema = context.schema
    if schema.image_shape or not context.scale_matters:
        return
    seen = model_input()
    X, names = seen.X, seen.schema.columns
    variances = np.nan_to_num(X[_sample(X)].var(axis=0, dtype=np.float64))
    varying = np.sort(variances[variances > 0])
    # A derived column, such as a first principal component, is meant to be the largest.
    if len(varying) < 2 or (name := names[variances.argmax()]) not in schema.columns:
        return
    share = varying[-1] / varying.sum()
    if share > 0.9 or (share > 0.5 and varying[-1] > 100 * np.median(varying[:-1])):
        yield (
            f"Column {_described(schema, name)} dominates the distance between rows ({share:.0%} "
            "of it), so the other columns hardly count. features=standard evens their scales."
        )


def giveaway_columns(data: Dataset) -> Iterator[str]:
    schema = data.schema
    if schema.image_shape or len(schema.columns) < 2 or len(data) < _FEWEST_ROWS:
        return
    rows = _sample(data.X)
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
    names = [schema.columns[position] for position in np.flatnonzero(explained >= enough)]
    if names:
        subject = listing([_described(schema, name) for name in names], 5)
        verb = f"Column {subject} gives" if len(names) == 1 else f"Columns {subject} each give"
        yield (
            f"{verb} away the target {schema.target}. If that is not known at prediction time, "
            f"drop={spell(names[0] if len(names) == 1 else names[:20])} leaves it out of a table."
        )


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
        means = np.bincount(groups, y) / sizes
        return float(1 - (y - means[groups]).var() / y.var())
    width = y.max() + 1
    counts = np.bincount(groups * width + y, minlength=len(sizes) * width).reshape(-1, width)
    baseline_errors = len(y) - counts.sum(axis=0).max()
    errors = len(y) - counts.max(axis=1).sum()
    return float(1 - errors / baseline_errors) if baseline_errors >= 4 else 0.0


def _sample(X: Array) -> Array | slice:
    """Rows enough to judge a column by."""
    size = max(_SAMPLE_CELLS // X.shape[1], 200)
    if len(X) <= size:
        return slice(None)
    return np.sort(np.random.default_rng(0).choice(len(X), size, False))


def _described(schema: Schema, name: str) -> str:
    """A column of a file without a header is known to its owner by position."""
    is_unnamed = all(c[:1] == "x" and c[1:].isdecimal() for c in schema.columns)
    return f"{name[1:]} ({name})" if is_unnamed and "x0" in schema.columns else name
