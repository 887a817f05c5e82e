"""The headline metric against a swept parameter, or against the size of the training set."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import pairwise
from statistics import fmean
from typing import TYPE_CHECKING, Any

import numpy as np

from mlcore.display.phrases import assignments
from mlcore.display.run import scores_by_size
from mlcore.pages.blocks import Key, Plot, portion
from mlcore.pages.palette import GREY, MAIN, STYLES, Style
from mlcore.pages.plots import draw_points, short
from mlcore.result import Result
from mlcore.spelling import spell

if TYPE_CHECKING:
    from matplotlib.axes import Axes

_MOST_LEVELS = 15
_MOST_TICKS = 11
_FAINT = Style(GREY, "o", "●")


@dataclass
class _Series:
    label: str
    style: Style
    scores: dict[Any, float] = field(default_factory=dict)
    """By the value on the other axis."""


def learning_curves(results: Sequence[Result]) -> Iterator[Plot]:
    curves = [result for result in results if result.evaluation["is_curve"]]
    for metric in dict.fromkeys(result.headline for result in curves):
        own = [result for result in curves if result.headline == metric]
        sizes = [scores_by_size(result) for result in own[: len(STYLES)]]
        series = [
            _Series(result.name, style, {size: fmean(each) for size, each in by_size.items()})
            for result, style, by_size in zip(own, STYLES, sizes, strict=False)
        ]
        splits = [(n, score) for n, each in sizes[0].items() for score in each]
        if len(own) == 1:
            series[0].label = "mean"
        caption = "Learning curve" + portion(len(series), len(own), "jobs")
        yield _lines(caption, "training rows", metric, series, splits * (len(own) == 1), "a split")


def parameter_plots(finished: Sequence[Result]) -> Iterator[Plot]:
    scored = [result for result in finished if result.score is not None]
    for metric in dict.fromkeys(result.headline for result in scored):
        alike = [result for result in scored if result.headline == metric]
        for key in dict.fromkeys(key for result in alike for key in result.varied):
            yield _against(key, metric, [result for result in alike if key in result.varied])


def _against(key: str, metric: str, results: Sequence[Result]) -> Plot:
    """A series for each setting of the other keys or, when those are many, the best of all."""
    is_number = all(type(result.varied[key]) in (int, float) for result in results)
    by_others: dict[str, dict[Any, float]] = {}
    points = []
    for result in results:
        others = {name: value for name, value in result.varied.items() if name != key}
        value, score = result.varied[key], result.score or 0.0
        points.append((value if is_number else spell(value), score))
        by_others.setdefault(assignments(others), {})[points[-1][0]] = score
    if len(by_others) <= len(STYLES):
        named = zip(by_others.items(), STYLES, strict=False)
        series, points = [_Series(label, style, scores) for (label, scores), style in named], []
    else:
        series = [_Series("the best job", MAIN, _best_of_each(points))]
    kind = _lines if is_number else _levels
    return kind(f"{metric} against {key}", key, metric, series, points, "a job")


def _best_of_each(points: Sequence[tuple[Any, float]]) -> dict[Any, float]:
    best: dict[Any, float] = {}
    for value, score in points:
        best[value] = max(score, best.get(value, score))
    return best


def _lines(
    caption: str,
    key: str,
    metric: str,
    series: Sequence[_Series],
    points: Sequence[tuple[Any, float]],
    point_label: str,
) -> Plot:
    values = sorted({value for each in series for value in each.scores})
    has_ticks = len(values) <= _MOST_TICKS

    def draw(axes: Axes) -> None:
        _draw_pairs(axes, points, _FAINT)
        for each in series:
            line = zip(*sorted(each.scores.items()), strict=True)
            marker = each.style.marker if len(values) <= 4 * _MOST_TICKS else ""
            axes.plot(*line, color=each.style.colour, marker=marker, markersize=5)
        is_geometric = len(values) > 2 and 0 < 4 * values[len(values) // 2 - 1] < values[-1]
        if is_geometric and values[-1] >= 30 * values[0] > 0:
            axes.set_xscale("log")
            axes.xaxis.set_major_formatter("{x:,g}")
        elif has_ticks and all(isinstance(value, int) for value in values):
            _integer_ticks(axes, values)
        axes.grid(axis="y")

    return Plot(caption, key, metric, draw, _legend(series, point_label if points else ""))


def _integer_ticks(axes: Axes, values: Sequence[int]) -> None:
    """At the values themselves, where those are evenly spaced and so cannot collide."""
    if len({b - a for a, b in pairwise(values)}) <= 1:
        axes.set_xticks(values)
    else:
        axes.locator_params(axis="x", integer=True)


def _levels(
    caption: str,
    key: str,
    metric: str,
    series: Sequence[_Series],
    points: Sequence[tuple[Any, float]],
    point_label: str,
) -> Plot:
    best = _best_of_each([point for each in series for point in each.scores.items()])
    kept = sorted(best, key=lambda level: -best[level])[:_MOST_LEVELS]
    places = {level: place for place, level in enumerate(name for name in best if name in kept)}

    def draw(axes: Axes) -> None:
        # Series sit a little apart, so that equal scores do not hide each other.
        layers = [(_FAINT, points, 0.0)] + [
            (each.style, [*each.scores.items()], 0.5 * ((i + 0.5) / len(series) - 0.5))
            for i, each in enumerate(series)
        ]
        for style, pairs, shift in layers:
            spots = [(score, places[name] + shift) for name, score in pairs if name in places]
            _draw_pairs(axes, spots, style)
        axes.set_yticks(range(len(places)), map(short, places))
        axes.set_ylim(len(places) - 0.5, -0.5)
        axes.locator_params(axis="x", nbins=5)
        axes.grid()

    caption += portion(len(places), len(best), "values: the best")
    return Plot(caption, metric, key, draw, _legend(series, point_label if points else ""))


def _draw_pairs(axes: Axes, pairs: Sequence[tuple[float, float]], style: Style) -> None:
    x, y = np.reshape(pairs, (-1, 2)).T
    draw_points(axes, x, y, style)


def _legend(series: Sequence[_Series], point_label: str) -> list[Key]:
    keys = [each.style.key(each.label) for each in series if each.label]
    return [*keys, _FAINT.key(point_label)] if point_label else keys
