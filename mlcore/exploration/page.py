"""The findings as a page, whose tables are also what the terminal shows."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace
from typing import TYPE_CHECKING

import numpy as np

from mlcore.errors import counted, listing
from mlcore.exploration.column_blocks import column_blocks, column_plots
from mlcore.exploration.distance_blocks import distance_blocks
from mlcore.exploration.explored_rows import ExploredRows
from mlcore.exploration.findings import Findings
from mlcore.exploration.image_blocks import image_blocks
from mlcore.exploration.options import Options
from mlcore.exploration.row_blocks import chosen_blocks, random_blocks
from mlcore.pages.blocks import (
    Beside,
    Block,
    Detail,
    Key,
    Notes,
    Page,
    Plot,
    Table,
    portion,
)
from mlcore.pages.palette import GREY, MAIN
from mlcore.pages.plots import histogram, short
from mlcore.pages.rows import cell_text
from mlcore.storage.result import dataset_name
from mlcore.views.setup import component, data_size, dataset_facts, selection

if TYPE_CHECKING:
    from matplotlib.axes import Axes

_MOST_BARS = 15


def explore_page(findings: Findings, view: ExploredRows, options: Options) -> Page:
    config, selected, schema = view.config, view.selected, view.data.schema
    size = data_size(len(selected), selected.schema.columns, schema.classes, schema.target)
    features = component(config, "features")
    if schema.columns != selected.schema.columns:
        features += f": {len(schema.columns):,} columns"
    facts = dataset_facts(f"{selection(config)}: {size}", selected.decisions)
    labels = _listed_labels(findings, options.top)
    present = [label for label in labels if label in schema.classes]
    images = list(image_blocks(findings, view, present))
    columns = list(column_blocks(findings, present, options))
    return Page(
        dataset_name(config),
        f"{schema.task.capitalize()} of {schema.target}",
        [
            replace(facts, lines={**facts.lines, "features": features}),
            "\n".join(_summary(findings, view)),
            Notes(findings.notes),
        ],
        {
            "Target": [Beside([*_parts(findings), *_target(findings, view, labels)])],
            "Columns": [Detail(columns)] if schema.image_shape else columns,
            "Rows": [
                *random_blocks(findings, view, present),
                *chosen_blocks(findings, view, options.top),
            ],
            "Images": [Detail(images)] if images and not options.focus else images,
            "Distributions": list(column_plots(findings, view.data, options)),
            "Distances": list(distance_blocks(findings, view, bool(options.dimensions))),
        },
    )


def _summary(findings: Findings, view: ExploredRows) -> Iterator[str]:
    target, labels = findings.target, findings.labels
    if labels:
        largest = max(labels, key=lambda label: labels[label]["rows"])
        yield (
            f"The largest class of {target['name']} is {largest}: always guessing it is right "
            f"for {labels[largest]['share']:.1%} of the rows."
        )
    else:
        low, high, mean = (cell_text(target[key]) for key in ("min", "max", "mean"))
        yield f"{target['name']} runs from {low} to {high}, with a mean of {mean}."
    best = [c for c in findings.ranked_columns() if c["separation"] and not c["gives_away"]][:3]
    if best:
        named = ", ".join(f"{column['name']} ({column['separation']:.2f})" for column in best)
        yield f"Most telling about it, on a scale from 0 to 1: {named}."
    if leaks := [column["name"] for column in findings.columns if column["gives_away"]]:
        yield f"Not ranked, for giving the target away: {listing(leaks, 5)}."
    if gaps := [column["gaps"] for column in findings.columns if column["gaps"]]:
        columns = counted(len(gaps), "column")
        yield f"Empty cells: {sum(gaps):,} of {view.data.X.size:,}, in {columns}."
    if findings.images and len(alike := findings.images.get("focus", ())) == 2:
        pixel = findings.images["difference"]["largest"]["pixel"]
        yield f"The images of {alike[0]} and {alike[1]} differ most at pixel {pixel}."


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
        figures = [name, *(cell_text(findings.target[key]) for key in keys)]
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
    if is_sampled:
        bars.append(("share_before", GREY, "before"))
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

    legend = [Key(name, colour, "■") for _, colour, name in bars] if is_sampled else []
    caption = "Shares" + portion(len(drawn), len(findings.labels), "classes")
    return Plot(caption, "% of rows", findings.target["name"], draw, legend)
