"""What `mlcore.sweep` returns."""

from typing import Any

from mlcore.storage.result import Result
from mlcore.views.sweep import sweep_view


class SweepResults(list[Result]):
    """A list of results in job order, which a notebook shows as a table."""

    def to_frame(self) -> Any:
        """A pandas DataFrame with a row for each job: what varied, the metrics and the status."""
        import pandas as pd

        parts = [
            [result.varied for result in self],
            [result.metrics for result in self],
            [{key: getattr(r, key) for key in ("status", "error", "seconds", "id")} for r in self],
        ]
        return pd.concat(map(pd.DataFrame, parts), axis="columns").rename_axis("job")

    def _repr_html_(self) -> str:
        from mlcore.pages.rendering import as_notebook_cell

        return as_notebook_cell(sweep_view(self))
