"""A column whose scale decides every distance."""

from collections.abc import Callable, Iterator

import numpy as np

from mlcore import Array, Context, Dataset, Schema

_SAMPLE_CELLS = 200_000


def dominant_column(context: Context, model_input: Callable[[], Dataset]) -> Iterator[str]:
    """One column whose scale decides the distance between rows."""
    schema = context.schema
    if schema.image_shape or not context.scale_matters:
        return
    seen = model_input()
    X, names = seen.X, seen.schema.columns
    variances = np.nan_to_num(X[sample_rows(X)].var(axis=0, dtype=np.float64))
    varying = np.sort(variances[variances > 0])
    # A derived column, such as a first principal component, is meant to be the largest.
    if len(varying) < 2 or (name := names[variances.argmax()]) not in schema.columns:
        return
    # Once scaled, a number is meant to outweigh the 0 and 1 of a rare category.
    if seen.schema.origin(int(variances.argmax())).scale != 1:
        return
    share = varying[-1] / varying.sum()
    if share > 0.9 or (share > 0.5 and varying[-1] > 100 * np.median(varying[:-1])):
        yield (
            f"Column {described(schema, name)} dominates the distance between rows ({share:.0%} "
            "of it), so the other columns hardly count. features=standard evens their scales."
        )


def sample_rows(X: Array) -> Array | slice:
    """Rows enough to judge a column by."""
    size = max(_SAMPLE_CELLS // X.shape[1], 200)
    if len(X) <= size:
        return slice(None)
    return np.sort(np.random.default_rng(0).choice(len(X), size, False))


def described(schema: Schema, name: str) -> str:
    """A column of a file without a header is known to its owner by position."""
    is_unnamed = all(c[:1] == "x" and c[1:].isdecimal() for c in schema.columns)
    return f"{name[1:]} ({name})" if is_unnamed and "x0" in schema.columns else name
