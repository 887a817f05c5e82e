"""Single rows: random ones, an example of each class, and those that the user chose."""

from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np

from mlcore.exploration.explored_rows import ExploredRows
from mlcore.exploration.findings import Findings
from mlcore.pages.blocks import Beside, Block, Code, Detail, Gallery, Table, Tile, portion
from mlcore.pages.rows import cell_text, shown_cell, with_values

_MOST_VALUES = 120


def random_blocks(findings: Findings, view: ExploredRows, labels: Sequence[str]) -> Iterator[Block]:
    if findings.random_rows:
        yield _rows("Random rows", findings.random_rows, findings, view)
    if labels:
        some = portion(len(labels), len(view.data.schema.classes), "classes")
        examples = [findings.examples[label] for label in labels]
        yield Detail([_rows(f"A random example of each class{some}", examples, findings, view)])


def _rows(caption: str, rows: Sequence[int], findings: Findings, view: ExploredRows) -> Block:
    data, schema = view.data, view.data.schema
    positions = np.array([view.position(row) for row in rows])
    targets = [cell_text(target) for target in data.labels(data.y[positions]).tolist()]
    found = list(zip(rows, positions, targets, strict=True))
    if images := view.images:
        tiles = [Tile([images[at]], target, f"row {row}") for row, at, target in found]
        return Gallery(f"{caption}, with their {schema.target}", tiles)
    lines = [[str(row), target] for row, _, target in found]
    names = [column["name"] for column in findings.ranked_columns() if not column["gives_away"]]
    return with_values(Table(caption, ["row", schema.target], lines), data, positions, names)


def chosen_blocks(findings: Findings, view: ExploredRows, top: int) -> Iterator[Block]:
    rows, schema = findings.rows, view.data.schema
    if not rows:
        return
    names = [str(row["row"]) for row in rows]
    if images := view.images:
        tiles = [Tile([images[view.position(row["row"])]], f"row {row['row']}") for row in rows]
        yield Gallery("As images", tiles)
        yield Beside([_drawn_row(row, schema.target, not schema.image_shape) for row in rows])
    else:
        best = set(findings.ranking[:top])
        lines = [
            [column, *(shown_cell(view.data, view.position(row["row"]), position) for row in rows)]
            for position, column in enumerate(schema.columns)
            if column in best
        ]
        caption = "Values" + portion(len(lines), len(schema.columns), "columns")
        targets = [schema.target, *(cell_text(row["target"]) for row in rows)]
        yield Table(caption, ["row", *names], [targets, *lines])
    if findings.distances:
        apart = {frozenset(map(str, p["rows"])): p["distance"] for p in findings.distances}
        matrix = [
            [a, *(f"{apart[frozenset((a, b))]:#.7g}" if a != b else "" for b in names)]
            for a in names
        ]
        caption = f"{findings.config['distance'].capitalize()} distances"
        yield Table(caption, ["row", *names], matrix)


def _drawn_row(row: dict[str, Any], target: str, with_values: bool) -> Code:
    lines, values = row["text"], row["values"]
    if with_values:
        more = portion(min(_MOST_VALUES, len(values)), len(values), "values")
        lines = [*lines, " ".join(map(cell_text, values[:_MOST_VALUES])) + more]
    return Code("\n".join(lines), f"Row {row['row']}, {target} {cell_text(row['target'])}")
