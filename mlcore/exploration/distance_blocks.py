"""How far apart the rows lie, and how much being near still means."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING, Any

import numpy as np

from mlcore.exploration.explored_rows import ExploredRows
from mlcore.exploration.findings import Findings, needs_encoding
from mlcore.pages.blocks import Beside, Block, Detail, Key, Plot, Table
from mlcore.pages.palette import ACCENT, GREY, MAIN, Style
from mlcore.views.phrases import number

if TYPE_CHECKING:
    from matplotlib.axes import Axes


def distance_blocks(findings: Findings, view: ExploredRows, is_asked_for: bool) -> Iterator[Block]:
    if not (found := findings.concentration):
        return
    is_unscaled = view.selected.schema.mixed_units and view.data.X is view.selected.X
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
        + (
            " The columns are in their own units; features=standard evens them."
            if is_unscaled
            else ""
        )
    )
    if needs_encoding(view.data):
        yield Detail(["For distances, gaps are filled and other columns encoded as numbers."])
    distance = findings.config["distance"].capitalize()
    caption = f"Nearest over farthest {distance} distance"
    legend = [style.key(f"{size}, uniform") for style, size in zip(styles, sizes, strict=True)]
    legend.append(ACCENT.key("this dataset"))
    columns = zip(curves[0]["dimensions"], *(curve["ratios"] for curve in curves), strict=True)
    rows = [
        [f"{dimension:,}", *(number(ratio, 1) for ratio in ratios)]
        for dimension, *ratios in columns
    ]
    ratios = Plot(caption, "dimensions", "mean ratio", draw, legend)
    table = Table("The ratio for uniform points", ["dimensions", *sizes], rows, left=0)
    yield Beside([_histogram(found["histogram"], distance), ratios])
    yield table if is_asked_for else Detail([table])


def _histogram(found: dict[str, Any], distance: str) -> Plot:
    edges, counts, same = found["edges"], np.array(found["counts"]), found["same_class"]
    layers = {"": (counts, MAIN)}
    if same:
        layers = {"of one class": (np.array(same), MAIN), "of two classes": (counts - same, ACCENT)}

    def draw(axes: Axes) -> None:
        for pairs, style in layers.values():
            shares = 100 * pairs / max(pairs.sum(), 1)
            axes.stairs(shares, edges, fill=True, color=style.colour, alpha=0.6)
        axes.locator_params(axis="x", nbins=6)
        axes.grid(axis="y")

    legend = [Key(name, style.colour, "■") for name, (_, style) in layers.items() if name]
    caption = f"Distances between {counts.sum():,} pairs of rows"
    return Plot(caption, f"{distance} distance", "% of pairs", draw, legend, "pairs")
