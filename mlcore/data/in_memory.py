"""Arrays or a DataFrame passed from Python, as a dataset that a config can name."""

from collections.abc import Sequence
from typing import Any, Literal

from mlcore.components.declaration import Component
from mlcore.components.registry import Registry
from mlcore.data.conversion import to_dataset
from mlcore.dataset import Dataset
from mlcore.tables.options import ColumnOptions

IN_MEMORY = "memory"
"""The dataset's name in the config of such a run."""


def register_data(data: Any, registry: Registry) -> None:
    def memory(
        columns: ColumnOptions,
        missing: Sequence[str] | None = None,
        decimal: Literal[".", ","] | None = None,
        day_first: bool | None = None,
        drop_rows: Sequence[int] | None = None,
    ) -> Dataset:
        """The data passed from Python; the parameters mean what they do for a file."""
        options = {
            **vars(columns),
            "missing": missing,
            "decimal": decimal,
            "day_first": day_first,
            "drop_rows": drop_rows,
        }
        options["deduplicate"] = columns.deduplicate or None
        given = {key: value for key, value in options.items() if value is not None}
        return to_dataset(data, **given)

    registry.add(Component("dataset", IN_MEMORY, memory))
