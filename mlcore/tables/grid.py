"""Rows of cells that may have a title, a header, and empty rows and columns around them."""

from dataclasses import replace
from typing import Any

import pandas as pd

from mlcore.errors import InputError
from mlcore.labels import label_text
from mlcore.tables.header import find_start
from mlcore.tables.numbers import guess_decimal
from mlcore.tables.options import FileOptions
from mlcore.tables.rows import refuse_unknown_rows
from mlcore.tables.source import Expected
from mlcore.tables.table import Table, frame_table, unique_names

_HEAD_ROWS = 200


def grid_table(
    source: str, grid: list[list[Any]], options: FileOptions, expected: Expected
) -> Table:
    for number, row in enumerate(grid, 1):
        if len(row) != len(grid[0]):
            raise InputError(f"{source}, row {number} has {len(row)} cells, not {len(grid[0])}.")
    every = range(1, len(grid) + 1)
    refuse_unknown_rows(source, options.drop_rows or (), every)
    cells = pd.DataFrame(grid, index=every, dtype=object)[options.skip :]
    cells = cells.drop(index=options.drop_rows or [], errors="ignore").fillna("")
    filled = cells != ""
    cells = cells.loc[filled.any(axis=1), filled.any(axis=0)]
    if cells.empty:
        raise InputError(f"{source} holds no rows of data.")
    first = cells[:_HEAD_ROWS].to_numpy()
    head = [[label_text(cell).strip() for cell in row] for row in first]
    title, has_header = find_start(head, options, expected)
    body = cells.iloc[title + has_header :]
    body.columns = unique_names(head[title] if has_header else [""] * len(head[0]))
    reading = [f"skip={cells.index[title] - 1}"] if title or options.skip else []
    numbers = body.index.tolist()
    return replace(
        frame_table(body.mask(body == "").infer_objects(), source),
        has_header=has_header,
        decimal=options.decimal or guess_decimal(c for c in first.flat if isinstance(c, str)),
        reading=[*reading, f"header={str(has_header).lower()}"],
        counts_from_zero=False,
        row_numbers=lambda: numbers,
        places=cells.columns.tolist(),
    )
