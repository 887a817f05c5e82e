"""Arguments from Python, where the dataset may be arrays or a DataFrame."""

from collections.abc import Mapping, Sequence
from typing import Any

from mlcore.config.overrides import Override
from mlcore.dataset import Dataset, Task, make_dataset
from mlcore.declaration import Component
from mlcore.errors import InputError
from mlcore.registry import Registry

IN_MEMORY = "memory"
"""The dataset's name in the config of such a run."""


def python_arguments(
    texts: Sequence[str], data: Any, values: Mapping[str, Any], registry: Registry
) -> list[str | Override]:
    """Join text and keyword overrides; given `data`, register and choose it as the dataset."""
    for text in texts:
        if not isinstance(text, str):
            raise InputError(
                "Overrides are text such as 'k=4'. Pass arrays or a DataFrame as data=."
            )
    if not isinstance(values.get("dataset", ""), str | list):
        raise InputError("dataset= takes a name. Pass arrays or a DataFrame as data=.")
    arguments = [*map(Override.parse, texts), *(Override.of(*item) for item in values.items())]
    if data is None:
        return [*arguments]
    if any(override.key == "dataset" for override in arguments):
        raise InputError("Give either data= or dataset=, not both.")

    def memory(
        target: str | int | None = None,
        task: Task | None = None,
        drop: list[str] | None = None,
        keep: list[str] | None = None,
        categorical: list[str] | None = None,
        image_shape: list[int] | None = None,
        deduplicate: bool = False,
    ) -> Dataset:
        """The data passed from Python; the parameters mean what they do for a file."""
        options = {
            "drop": drop,
            "keep": keep,
            "categorical": categorical,
            "image_shape": image_shape,
            "deduplicate": deduplicate,
        }
        return _as_dataset(data, target, task, {k: v for k, v in options.items() if v})

    registry.add(Component("dataset", IN_MEMORY, memory))
    return [Override("dataset", IN_MEMORY), *arguments]


def _as_dataset(
    data: Any, target: str | int | None, task: Task | None, options: dict[str, Any]
) -> Dataset:
    X, y = data if isinstance(data, tuple | list) and len(data) == 2 else (data, None)
    if hasattr(X, "columns"):
        from mlcore.tables import frame_dataset

        if y is not None and target is not None:
            raise InputError("Give the target as the pair's second item or as target=, not both.")
        return frame_dataset(X, target if y is None else y, task, **options)
    misplaced = [*options, *["target"] * (target is not None)]
    if isinstance(data, Dataset) and task:
        misplaced.append("task")
    if misplaced:
        raise InputError(f"{misplaced[0]}= applies to a DataFrame; pass the data as one.")
    if isinstance(data, Dataset):
        return data
    if y is None:
        raise InputError("data= takes an (X, y) pair, a DataFrame or an mlcore.Dataset.")
    return make_dataset(X, y, task=task)
