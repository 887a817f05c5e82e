"""Make a `Dataset` of data in the shapes that Python users have at hand."""

from typing import Any

from mlcore.arrays import make_dataset
from mlcore.dataset import Dataset, Task
from mlcore.errors import InputError


def to_dataset(
    data: Any, target: str | int | None = None, task: Task | None = None, **options: Any
) -> Dataset:
    """From an `(X, y)` pair, a DataFrame or scikit-learn's `Bunch`; `options` need a DataFrame."""
    y: Any = None
    X, columns = data, None
    if isinstance(data, tuple | list) and len(data) == 2:
        X, y = data
    elif isinstance(data, dict) and {"data", "target"} <= data.keys():
        X, y, columns = data["data"], data["target"], data.get("feature_names")
    if hasattr(X, "columns"):
        from mlcore.tables.frames import frame_dataset

        if y is not None and target is not None:
            raise InputError("Give the target as the pair's second item or as target=, not both.")
        return frame_dataset(X, target if y is None else y, task, **options)
    if y is None and not isinstance(data, Dataset):
        raise InputError(
            "Data is an (X, y) pair, a DataFrame, a Bunch or an mlcore.Dataset, "
            f"not {type(data).__name__}. For a file, choose a dataset= that takes a path=."
        )
    # An empty list asks for nothing, which arrays can give.
    misplaced = [key for key, value in options.items() if value != []]
    if target is not None:
        misplaced.append("target")
    if isinstance(data, Dataset) and task:
        misplaced.append("task")
    if misplaced:
        raise InputError(f"{misplaced[0]}= applies to a DataFrame; pass the data as one.")
    return data if isinstance(data, Dataset) else make_dataset(X, y, task=task, columns=columns)
