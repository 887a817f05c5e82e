"""The tables and plots of the columns that say most about the target."""

import math
from collections.abc import Iterator, Mapping, Sequence
from itertools import combinations
from typing import Any

from mlcore.dataset import Dataset
from mlcore.errors import listing
from mlcore.exploration.findings import Findings
from mlcore.exploration.options import Options
from mlcore.pages.blocks import Beside, Block, Cell, Detail, Shaded, Table, portion
from mlcore.pages.plots import (
    category_bars,
    histogram,
    number_scatter,
    sampling_remark,
    scatter,
    with_dates,
)

_MOST_PLOTS = 6
_MOST_PLOTS_OF_PIXELS = 3
_MOST_CLASS_LINES = 30
_SPREAD = ("mean", "deviation", "mean ± deviation")


def column_blocks(findings: Findings, labels: Sequence[str], options: Options) -> Iterator[Block]:
    ranked = [column for column in findings.ranked_columns() if not column["gives_away"]]
    yield from _ranked_table(ranked[: options.top], len(ranked), findings.target["name"])
    measured = [column for column in ranked[: options.top] if column.get("by_class")]
    if len(labels) > 1 and measured:
        shown = measured[: max(_MOST_CLASS_LINES // len(labels), 1)][:_MOST_PLOTS]
        best, *others = (_by_class(column, labels) for column in shown)
        yield Beside([best, Detail(others)])
    if categorical := [column for column in ranked if "categories" in column]:
        rows = [
            (c["name"], listing((f"{name} ({n:,})" for name, n in c["categories"].items()), 5))
            for c in categorical[: options.top]
        ]
        caption = "Categories" + portion(len(rows), len(categorical), "columns")
        yield Detail([Table(caption, ["column", "most frequent (rows)"], rows, left=2)])


def _ranked_table(columns: list[dict[str, Any]], total: int, target: str) -> Iterator[Block]:
    has_gaps = any(column["gaps"] for column in columns)
    rows: list[list[Cell]] = [
        [
            column["name"],
            "-" if (share := column["separation"]) is None else Shaded(f"{share:.3f}", share),
            *_spread(column, column),
            *([f"{column['gaps']:,}"] if has_gaps else []),
        ]
        for column in columns
    ]
    explanation = (
        f"Separation is the share of variance that a column has in common with {target}: "
        "0 for none, 1 for all. Deviations are those of the population."
    )
    yield Detail([explanation])
    yield Table(
        "Columns, best separation first" + portion(len(rows), total, "columns"),
        ["column", "separation", *_SPREAD, *(["gaps"] if has_gaps else [])],
        rows,
    )


def _by_class(column: dict[str, Any], labels: Sequence[str]) -> Table:
    rows = [(label, *_spread(column["by_class"][label], column)) for label in labels]
    return Table(f"{column['name']} by class", ["class", *_SPREAD], rows)


def _spread(figures: Mapping[str, Any], column: Mapping[str, Any]) -> list[str]:
    """With the decimals that give the whole column's deviation four digits."""
    values = [figures.get(key) for key in ("mean", "deviation", "low", "high")]
    if None in values:
        return ["", "", _content(figures)]
    size = column["deviation"] or 0
    form = f",.{max(3 - math.floor(math.log10(size)), 0)}f" if 1e-4 < size < 1e9 else ".5g"
    mean, deviation, low, high = (format(value, "z" + form) for value in values)
    return [mean, deviation, f"{low} to {high}"]


def _content(column: Mapping[str, Any]) -> str:
    """What a column holds, where that is not numbers."""
    if "categories" in column:
        return f"{len(column['categories']):,} categories"
    if "words" in column:
        return f"text of about {column['words']:,.0f} words"
    return f"{column['first']} to {column['last']}" if column.get("first") else ""


def column_plots(findings: Findings, data: Dataset, options: Options) -> Iterator[Block]:
    schema, names = data.schema, data.schema.columns
    most = _MOST_PLOTS_OF_PIXELS if schema.image_shape else _MOST_PLOTS
    chosen = options.column_positions(data)
    place = {name: position for position, name in enumerate(names)}
    honest = [place[c["name"]] for c in findings.ranked_columns() if not c["gives_away"]]
    ranked = [column for column in chosen or honest if names[column] not in schema.texts]
    singles = [
        category_bars(data, column)
        if names[column] in schema.categories
        else histogram(names[column], names[column], data.X[:, column], data)
        for column in (ranked if chosen else ranked[:most])
    ]
    numeric = [column for column in ranked if names[column] not in schema.categories][:most]
    if schema.classes:
        pairs = sorted(combinations(numeric, 2), key=lambda pair: numeric.index(pair[1]))
        scatters = [scatter(data, *pair) for pair in pairs[:most]]
    else:
        scatters = [number_scatter(data.X[:, c], data.y, names[c], schema.target) for c in numeric]
    for plots in filter(None, [singles, scatters]):
        yield Beside([with_dates(plot, schema) for plot in plots])
    if len(numeric) > bool(schema.classes):
        yield Detail(sampling_remark(len(data)))
