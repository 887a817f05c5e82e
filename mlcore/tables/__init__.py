"""Read the user's own tables, from files or DataFrames, as datasets."""

from typing import Any

from mlcore.dataset import Dataset, Task, make_dataset


def frame_dataset(frame: Any, target: Any = None, task: Task | None = None) -> Dataset:
    """A numeric DataFrame as a dataset; `target` is a name, a position or the values."""
    name = "target"
    if target is None or isinstance(target, str | int):
        name = target if target in frame else frame.columns[-1 if target is None else target]
        frame, target = frame.drop(columns=name), frame[name]
    return make_dataset(
        frame, target, task=task, columns=frame.columns, target=str(name), mixed_units=True
    )
