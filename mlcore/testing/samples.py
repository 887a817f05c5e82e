"""Small datasets to check components on."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np

from mlcore.arrays import make_dataset
from mlcore.dataset import Array, Dataset, Task

_ROWS = 36


def sample_datasets(tasks: Sequence[Task], side: int) -> Iterator[tuple[str, Dataset]]:
    """A table and images for each task. The classes overlap, and two rows are the same."""
    random = np.random.RandomState(0)
    level = random.permutation(_ROWS) % 3
    table = random.normal(size=(_ROWS, 4)) + np.outer(level, [1.0, -0.5, 0.0, 2.0])
    pixels = random.randint(0, 80 * level[:, None, None] + 90, (_ROWS, side, side))
    inputs: dict[str, Array] = {"a table": table, "images": pixels.astype(np.uint8)}
    targets = {"classification": level, "regression": level + random.normal(size=_ROWS)}
    for shape, X in inputs.items():
        X[-1] = X[0]
        for task in tasks:
            yield f"{shape} for {task}", make_dataset(X, targets[task], task=task)


def respelled(data: Dataset) -> Dataset:
    """The same rows under awkward labels, which sort in the same order."""
    count = len(data.schema.classes)
    labels = ["01", "1", *(f"é {code:04}" for code in range(count))][:count]
    return replace(data, schema=replace(data.schema, classes=tuple(labels)))


def writable(data: Dataset) -> Dataset:
    """A copy that a component could change, so that a change can be seen."""
    arrays = {name: getattr(data, name).copy() for name in ("X", "y", "rows", "is_test")}
    return replace(data, **arrays)
