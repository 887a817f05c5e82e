"""The options of `explore`, declared once for the command and for Python."""

from dataclasses import dataclass
from pathlib import Path
from typing import Annotated

from mlcore.dataset import Dataset
from mlcore.errors import InputError
from mlcore.exploration.distances import Distance
from mlcore.parameters.parameter import Parameter

_MOST = {"rows": 50, "columns": 12, "focus": 2, "dimensions": 100}


@dataclass(frozen=True)
class Options:
    rows: Annotated[
        list[int] | None,
        Parameter("rows to show and measure, numbered as in predictions.csv", minimum=0),
    ] = None
    columns: Annotated[list[str] | None, "columns to plot; those that separate best"] = None
    focus: Annotated[
        list[str] | None, "one or two classes of images to contrast; the two most alike"
    ] = None
    distance: Annotated[Distance, "how distances are measured"] = "euclidean"
    top: Annotated[int, Parameter("columns and classes to list", minimum=1, maximum=100)] = 15
    random_rows: Annotated[
        int, Parameter("how many random rows to show; seed= picks others", minimum=0, maximum=200)
    ] = 5
    points: Annotated[
        int, Parameter("how many points distances are measured among", minimum=3, maximum=3000)
    ] = 1000
    dimensions: Annotated[
        list[int] | None,
        Parameter("where uniform points are measured; from 1 to 1,001", minimum=1, maximum=5000),
    ] = None
    details: Annotated[bool, "print every table of the page, not only the main ones"] = False
    page: Annotated[Path | None, "where the HTML page goes; explore.html in runs_dir"] = None

    def __post_init__(self) -> None:
        for name, most in _MOST.items():
            if (count := len(getattr(self, name) or ())) > most:
                raise InputError(f"{name} has {count:,} values; give at most {most}.")

    def column_positions(self, data: Dataset) -> list[int]:
        found = (data.schema.column_index(name, "columns") for name in self.columns or ())
        return list(dict.fromkeys(found))

    def focus_codes(self, data: Dataset) -> list[int]:
        labels = dict.fromkeys(self.focus or ())
        return [data.schema.class_index(label, "focus") for label in labels]
