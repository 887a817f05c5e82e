"""The findings as a page, whose tables are also what the terminal shows."""

from __future__ import annotations

from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np

from mlcore.dataset import Dataset
from mlcore.exploration.column_blocks import column_blocks, column_plots
from mlcore.exploration.explored_rows import ExploredRows
from mlcore.exploration.findings import Findings
from mlcore.exploration.image_blocks import image_blocks
from mlcore.exploration.options import Options
from mlcore.pages.blocks import (
    Beside,
    Block,
    Code,
    Facts,
    Gallery,
    Key,
    Notes,
    Page,
    Plot,
    Table,
    Tile,
    portion,
)
from mlcore.pages.palette import ACCENT, GREY, MAIN, Style
from mlcore.pages.plots import histogram, short
from mlcore.pages.rows import cell_text
from mlcore.views.phrases import number
from mlcore.views.setup import component, data_size, selection

if TYPE_CHECKING:
    from matplotlib.axes import Axes

_MOST_VALUES = 120
_MOST_BARS = 15


def explore_page(findings: Findings, view: ExploredRows, options: Options) -> Page:
    config, selected, schema = view.config, view.selected, view.data.schema
    size = data_size(len(selected), selected.schema.columns, schema.classes, schema.target)
    features = component(config, "features")
    if schema.columns != selected.schema.columns:
        features += f": {len(schema.columns):,} columns"
    dataset = "\n".join([f"{selection(config)}: {size}", *selected.decisions])
    source = Path(str(config["dataset"].get("path")))
    labels = _listed_labels(findings, options.top)
    present = [label for label in labels if label in schema.classes]
    return Page(
        source.name if source.is_file() else config["dataset"]["name"],
        f"{schema.task.capitalize()} of {schema.target}",
        [Facts({"dataset": dataset, "features": features}), Notes(findings.notes)],
        {
            "Rows and target": [Beside([*_parts(findings), *_target(findings, view, labels)])],
            "Images": list(image_blocks(findings, view, present)),
            "Columns": list(column_blocks(findings, present, options)),
            "Distributions": list(column_plots(findings, view.data, options)),
            "Chosen rows": list(_chosen_rows(findings, view, options.top)),
            "Distance concentration": list(_concentration(findings, view.data)),
        },
    )


def _listed_labels(findings: Findings, top: int) -> list[str]:
    """The largest classes, in their usual order."""
    labels = findings.labels
    largest = set(sorted(labels, key=lambda label: -labels[label]["rows"])[:top])
    return [label for label in labels if label in largest]


def _parts(findings: Findings) -> Iterator[Block]:
    rows = [(name, f"{n['loaded']:,}", f"{n['selected']:,}") for name, n in findings.parts.items()]
    if len(rows) > 1 or rows[0][1] != rows[0][2]:
        yield Table("Rows in each part", ["part", "loaded", "selected"], rows)


def _target(findings: Findings, view: ExploredRows, labels: list[str]) -> Iterator[Block]:
    name, data = findings.target["name"], view.data
    if not labels:
        keys = ("mean", "deviation", "min", "max")
        figures = [name, *(number(findings.target[key]) for key in keys)]
        yield Table("The target", ["column", *keys], [figures])
        yield histogram(f"Distribution of {name}", name, data.y)
        return
    shown = {"rows": "rows", "share": "share"}
    if data.has_parts:
        shown = {"train": "train", "test": "test"} | shown
    if len(view.unsampled) > len(data):
        shown |= {"rows_before": "rows before sampling", "share_before": "share before"}
    rows = [
        [label, *(format(findings.labels[label][k], ".1%" if "share" in k else ",") for k in shown)]
        for label in labels
    ]
    caption = "Labels" + portion(len(labels), len(findings.labels), "classes: the largest")
    yield Table(caption, [name, *shown.values()], rows)
    yield _shares(findings, labels, is_sampled="share_before" in shown)


def _shares(findings: Findings, labels: list[str], is_sampled: bool) -> Plot:
    bars = [("share", MAIN.colour, "after sampling")]
    bars += [("share_before", GREY, "before")] * is_sampled
    drawn = labels[:_MOST_BARS]

    def draw(axes: Axes) -> None:
        height = 0.7 / len(bars)
        for order, (key, colour, _) in enumerate(bars):
            places = np.arange(len(drawn)) + height * (order - (len(bars) - 1) / 2)
            shares = [100 * findings.labels[label][key] for label in drawn]
            axes.barh(places, shares, height, color=colour)
        axes.set_yticks(range(len(drawn)), map(short, drawn))
        axes.invert_yaxis()
        axes.grid(axis="x")

    legend = [Key(name, colour, "■") for _, colour, name in bars] * is_sampled
    caption = "Shares" + portion(len(drawn), len(findings.labels), "classes")
    return Plot(caption, "% of rows", findings.target["name"], draw, legend)


def _chosen_rows(findings: Findings, view: ExploredRows, top: int) -> Iterator[Block]:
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
            [column, *(cell_text(row["values"][position]) for row in rows)]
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


def _concentration(findings: Findings, data: Dataset) -> Iterator[Block]:
    if not (found := findings.concentration):
        return
    curves = found["uniform"]
    sizes = [f"{curve['points']:,} points" for curve in curves]
    styles = [MAIN, Style(GREY, "s", "■")][: len(curves)]

    def draw(axes: Axes) -> None:
        for curve, style in zip(curves, styles, strict=True):
            line = curve["dimensions"], curve["ratios"]
            axes.plot(*line, color=style.colour, marker=style.marker, markersize=4)
        own = found["dimension"], found["ratio"]
        axes.plot(*own, color=ACCENT.colour, marker=ACCENT.marker, markersize=11, clip_on=False)
        axes.set(xscale="log", ylim=(-0.02, 1))
        axes.xaxis.set_major_formatter("{x:,g}")
        axes.grid()

    yield (
        f"In these {found['dimension']:,} dimensions, a row's nearest neighbour is on average "
        f"{found['ratio']:.3f} times as far as its farthest, among {found['points']:,} rows. "
        "Close to 1, being near means little."
    )
    if data.schema.categories or data.has_gaps:
        yield "For distances, gaps are filled and categories one-hot encoded, as for a model."
    caption = f"Nearest over farthest {findings.config['distance'].capitalize()} distance"
    legend = [style.key(f"{size}, uniform") for style, size in zip(styles, sizes, strict=True)]
    legend.append(ACCENT.key("this dataset"))
    columns = zip(curves[0]["dimensions"], *(curve["ratios"] for curve in curves), strict=True)
    rows = [[f"{dimension:,}", *map(number, ratios)] for dimension, *ratios in columns]
    yield Beside(
        [
            Plot(caption, "dimensions", "mean ratio", draw, legend),
            Table("The ratio for uniform points", ["dimensions", *sizes], rows, left=0),
        ]
    )
