"""Histograms and scatter plots of a dataset's columns, coloured by class where it has classes."""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import replace
from typing import TYPE_CHECKING, Any

import numpy as np

from mlcore.dataset import Array, Dataset, Schema
from mlcore.pages.blocks import Key, Plot, portion
from mlcore.pages.palette import INK, MAIN, STYLES, Colouring, Style
from mlcore.system.terminal import printable

if TYPE_CHECKING:
    from matplotlib.axes import Axes

MOST_POINTS = 2000
_FEW_POINTS = 20
_MOST_VECTOR_POINTS = 400
_MOST_JITTERED = 20
_MOST_BINS = 24
_FINE_BINS = 64


def short(label: str, most: int = 22) -> str:
    """A user's text on one line, cut to fit. The ends stay: they are what tells names apart."""
    line = printable(label).replace("\n", " ")
    return line if len(line) <= most else f"{line[: most // 2]}…{line[1 - most // 2 :]}"


def some_rows(count: int, most: int = MOST_POINTS, seed: int = 0) -> Array:
    """All positions, or the same random few every time."""
    return np.sort(np.random.default_rng(seed).choice(count, min(count, most), replace=False))


def draw_points(axes: Axes, x: Array, y: Array, style: Style = MAIN, crowd: int = 0) -> None:
    """`crowd` is how many points the whole plot has; the more, the smaller and fainter."""
    crowd = max(crowd, len(x))
    crowded = crowd > _MOST_VECTOR_POINTS
    axes.plot(
        x,
        y,
        linestyle="none",
        marker=style.marker,
        color=style.colour,
        markersize=3.4 if crowded else 5.5 if crowd > _FEW_POINTS else 8,
        markeredgewidth=0 if crowded else 0.4,
        markeredgecolor="white",
        alpha=0.65 if crowded else 0.85,
        rasterized=crowded,
    )


def draw_classes(axes: Axes, points: Array, y: Array, colouring: Colouring) -> None:
    layers = colouring.of_class[y]
    # The largest first, so that it hides no other.
    for layer in np.argsort(-np.bincount(layers), kind="stable"):
        own = points[layers == layer]
        draw_points(axes, own[:, 0], own[:, 1], colouring.styles[layer], len(y))


def scatter(data: Dataset, first: int, second: int) -> Plot:
    """Two columns of a dataset with classes."""
    rows, names = some_rows(len(data)), data.schema.columns
    colouring = Colouring.of(data.schema.classes, data.y)
    (x, x_label), (y, y_label) = (
        _spread_out(data.X[rows, c], names[c], c) for c in (first, second)
    )
    return Plot(
        f"{names[second]} against {names[first]}",
        x_label,
        y_label,
        lambda axes: draw_classes(axes, np.column_stack([x, y]), data.y[rows], colouring),
        colouring.legend,
        data.schema.target,
    )


def _spread_out(values: Array, name: str, seed: int) -> tuple[Array, str]:
    """A column of few values is jittered, or its points would hide each other."""
    distinct = np.unique(values[~np.isnan(values)]).astype(np.float64)
    if not 1 < len(distinct) <= min(_MOST_JITTERED, len(values) / 5):
        return values, name
    noise = np.random.default_rng([1, seed]).uniform(-0.25, 0.25, len(values))
    return values + noise * np.diff(distinct).min(), f"{short(name)} (jittered)"


def with_dates(plot: Plot, schema: Schema) -> Plot:
    """An axis that is named after a column of dates shows dates, not the days that it holds."""

    def draw(axes: Axes) -> None:
        from matplotlib.dates import AutoDateLocator, ConciseDateFormatter

        plot.draw(axes)
        for axis, label in ((axes.xaxis, plot.x_label), (axes.yaxis, plot.y_label)):
            if label in schema.dates:
                ticks: Any = AutoDateLocator(minticks=3, maxticks=7)  # type: ignore[no-untyped-call]
                axis.set_major_locator(ticks)
                axis.set_major_formatter(ConciseDateFormatter(ticks))  # type: ignore[no-untyped-call]

    return replace(plot, draw=draw)


def sampling_remark(rows: int) -> list[str]:
    drawn = f"Scatter plots draw a random {MOST_POINTS:,} of the {rows:,} rows."
    return [drawn] if rows > MOST_POINTS else []


def number_scatter(x: Array, y: Array, x_label: str, y_label: str) -> Plot:
    rows = some_rows(len(x))
    caption = f"{y_label} against {x_label}"
    return Plot(caption, x_label, y_label, lambda axes: draw_points(axes, x[rows], y[rows]))


def histogram(
    caption: str,
    name: str,
    values: Array,
    data: Dataset | None = None,
    thresholds: Sequence[float] = (),
) -> Plot:
    """`values` without their gaps, stacked by the classes of `data`."""
    known = ~np.isnan(values)
    values = values[known].astype(np.float64)
    layers, styles, legend = _layers(data, known)

    def draw(axes: Axes) -> None:
        bins = min(max(2 * math.isqrt(len(values)), 8), _MOST_BINS)
        edges = _bin_edges(values, _FINE_BINS if thresholds else bins)
        below = np.zeros(len(edges) - 1)
        for position, style in enumerate(styles):
            top = below + np.histogram(values[layers == position], edges)[0]
            axes.stairs(top, edges, baseline=below, fill=True, color=style.colour, linewidth=0)
            below = top
        for threshold in thresholds:
            axes.axvline(threshold, color=INK, linestyle="--", linewidth=1.2)
        axes.locator_params(axis="y", integer=True)
        axes.locator_params(axis="x", nbins=6)
        axes.grid(axis="y")

    marked = [Key("threshold", INK, "┆")] if thresholds else []
    title = data.schema.target if data and legend else ""
    return Plot(caption, name, "rows", draw, [*legend, *marked], title)


def category_bars(data: Dataset, column: int, most: int = 10) -> Plot:
    """The rows in a column's largest categories, stacked by class."""
    name = data.schema.columns[column]
    categories, known = data.schema.categories[name], ~np.isnan(data.X[:, column])
    codes = data.X[known, column].astype(np.intp)
    layers, styles, legend = _layers(data, known)
    shown = np.argsort(-np.bincount(codes), kind="stable")[:most]

    def draw(axes: Axes) -> None:
        places, before = np.arange(len(shown)), np.zeros(len(shown))
        for position, style in enumerate(styles):
            counts = np.bincount(codes[layers == position], minlength=len(categories))[shown]
            axes.barh(places, counts, 0.65, before, color=style.colour)
            before = before + counts
        axes.set_yticks(places, [short(categories[code], 18) for code in shown])
        axes.invert_yaxis()
        axes.locator_params(axis="x", integer=True, nbins=6)
        axes.grid(axis="x")

    caption = name + portion(len(shown), len(categories), "categories")
    return Plot(caption, "rows", name, draw, legend, data.schema.target)


def _layers(data: Dataset | None, known: Array) -> tuple[Array, Sequence[Style], list[Key]]:
    """Each known row's layer in a stack, and the layers' styles and legend."""
    if data is None or not data.schema.classes:
        return np.zeros(np.count_nonzero(known)), STYLES[:1], []
    colouring = Colouring.of(data.schema.classes, data.y)
    legend = [Key(key.label, key.colour, "■") for key in colouring.legend]
    return colouring.of_class[data.y[known]], colouring.styles, legend


def _bin_edges(values: Array, bins: int) -> Array:
    """Values on a grid, such as counts, get bins of whole steps: others would make a comb."""
    distinct = np.unique(values)
    if len(distinct) < 2:
        middle = float(distinct.sum())
        reach = max(abs(middle) / 4, 1.5)
        return np.linspace(middle - reach, middle + reach, 4)
    low, span, step = distinct[0], np.ptp(distinct), np.diff(distinct).min()
    if span > step * bins * _FINE_BINS:
        return np.linspace(low, distinct[-1], bins + 1)
    steps = round(span / step) + 1
    each = math.ceil(steps / bins)
    edges: Array = low - step / 2 + step * each * np.arange(math.ceil(steps / each) + 1)
    return edges
