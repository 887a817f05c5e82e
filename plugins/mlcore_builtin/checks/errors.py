"""A few test rows whose errors decide the score."""

import numpy as np

from mlcore import Result, listing

_MOST_ROWS = 3
_FEWEST_TESTED = 100
"""Among fewer rows, three often cause half of the error by chance."""


def dominant_errors(result: Result) -> str | None:
    """Up to three rows that cause over half of the squared error."""
    made = result.predictions
    if result.data["classes"] or result.evaluation["distinct_rows"] < _FEWEST_TESTED:
        return None
    errors = np.abs(made.predicted - made.actual)
    if errors.max() <= 1e-6 * np.ptp(made.actual):
        return None
    squares = np.bincount(made.row, np.square(errors / errors.max()))
    largest = np.argsort(-squares)[:_MOST_ROWS]
    shares = np.cumsum(squares[largest]) / squares.sum()
    if shares[-1] <= 0.5:
        return None
    rows = sorted(largest[: (shares > 0.5).argmax() + 1].tolist())
    subject = f"Row {rows[0]} causes" if len(rows) == 1 else f"Rows {listing(rows)} cause"
    # With no figures of its own, the note is printed once for all the jobs of a sweep.
    return (
        f"{subject} over half of the squared error. mlcore report shows such rows, numbered from "
        "0: look for a slip in the data, or a case unlike all the others. rank_by=mae gives them "
        "less weight."
    )
