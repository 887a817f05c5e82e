"""One table's missing category, however it is written: as NA in a file, or as a gap by pandas."""

from collections.abc import Mapping
from dataclasses import replace

import numpy as np

from mlcore.tables.inputs import Inputs
from mlcore.tables.table import Table

_GAPS_TO_PANDAS = {"NA", "N/A", "n/a", "<NA>", "NaN", "nan", "None", "null", "NULL"}


def gap_spellings(inputs: Inputs) -> dict[str, str]:
    """For each column of categories that has just one way to say that a value is missing."""
    found = {}
    for name, categories in inputs.categories.items():
        ways = _GAPS_TO_PANDAS.intersection(categories)
        if np.isnan(inputs.values[name]).any():
            ways.add("")
        if len(ways) == 1 and name not in inputs.texts:
            found[name] = ways.pop()
    return found


def with_gap_spellings(table: Table, spellings: Mapping[str, str]) -> tuple[Table, list[str]]:
    """The table with its missing categories written as in training, and what was changed."""
    columns, changes = dict(table.columns), []
    for name, spelling in spellings.items():
        cells = table.text(name)
        if (is_other := cells.isin({"", *_GAPS_TO_PANDAS} - {spelling})).any():
            columns[name] = cells.mask(is_other, spelling)
            changes.append(f"{name} as {spelling or 'a gap'}")
    return replace(table, columns=columns), changes
