"""Notes on the mistakes that make a score meaningless, each with the override that fixes it."""

from collections.abc import Sequence

from mlcore.checks.baseline import check_score
from mlcore.checks.columns import dominant_column, giveaway_columns
from mlcore.checks.rows import duplicated_rows, untrained_classes
from mlcore.dataset import Array, Dataset
from mlcore.splits import Evaluation

__all__ = ["check_data", "check_score"]


def check_data(
    data: Dataset, splits: Evaluation, features: tuple[Array, Sequence[str]] | None
) -> list[str]:
    """The notes that hold for any model on this data, these splits and these features.

    `features` is the first split's training input with its column names, or None when scale
    does not matter to the model.
    """
    return [
        *(dominant_column(data.schema, *features) if features else ()),
        *giveaway_columns(data),
        *duplicated_rows(data, splits),
        *untrained_classes(data, splits),
    ]
