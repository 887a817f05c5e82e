"""The headline metric against a swept parameter, or against the size of the training set."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise
from statistics import fmean
from typing import TYPE_CHECKING, Any

import numpy as np

from mlcore.pages.blocks import Key, Plot, portion
from mlcore.pages.palette import GREY, MAIN, STYLES, Style
from mlcore.pages.plots import draw_points, short
from mlcore.parameters.spelling import assignments, spell
from mlcore.storage.result import Result
from mlcore.views.run import scores_by_size

if TYPE_CHECKING:
    from matplotlib.axes import Axes

_MOST_LEVELS = 15
_MOST_TICKS = 11
_FAINT = Style(GREY, "o", "●")


@dataclass(frozen=True)
class _Series:
    label: str
    style: Style
    scores: dict[Any, float]
    """By the value on the other axis."""


@dataclass(frozen=True)
class _Chart:
    key: str
    metric: str
    series: Sequence[_Series]
    points: Sequence[tuple[Any, float]]
    """The single scores behind a series of means, drawn in grey."""
    point_label: str

    @property
    def legend(self) -> list[Key]:
        keys = [each.style.key(each.label) for each in self.series if each.label]
        return [*keys, _FAINT.key(self.point_label)] if self.points else keys


def learning_curves(results: Sequence[Result]) -> Iterator[Plot]:
    curves = [result for result in results if result.evaluation["is_curve"]]
    for metric in dict.fromkeys(result.headline for result in curves):
        own = [result for result in curves if result.headline == metric]
        sizes = [scores_by_size(result) for result in own[: len(STYLES)]]
        names = [result.name for result in own] if len(own) > 1 else ["mean"]
        series = [
            _Series(name, style, {size: fmean(each) for size, each in by_size.items()})
            for name, style, by_size in zip(names, STYLES, sizes, strict=False)
        ]
        splits = [(n, score) for n, each in sizes[0].items() for score in each]
        caption = "Learning curve" + portion(len(series), len(own), "jobs")
        points = splits if len(own) == 1 else []
        yield _lines(caption, _Chart("training rows", metric, series, points, "a split"))


def parameter_plots(finished: Sequence[Result]) -> Iterator[Plot]:
    scored = [result for result in finished if result.score is not None]
    for metric in dict.fromkeys(result.headline for result in scored):
        alike = [result for result in scored if result.headline == metric]
        for key in dict.fromkeys(key for result in alike for key in result.varied):
            yield _against(key, metric, [result for result in alike if key in result.varied])


def _against(key: str, metric: str, results: Sequence[Result]) -> Plot:
    """A series for each setting of the other keys or, when those are many, their mean."""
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
        series = [_Series("mean", MAIN, _by_value(points, fmean))]
    caption, chart = f"{metric} against {key}", _Chart(key, metric, series, points, "a job")
    if is_number:
        return _lines(caption, chart)
    return _levels(caption, chart, results[0].lower_is_better)


def _by_value(
    points: Sequence[tuple[Any, float]], summarise: Callable[[list[float]], float]
) -> dict[Any, float]:
    scores: dict[Any, list[float]] = {}
    for value, score in points:
        scores.setdefault(value, []).append(score)
    return {value: summarise(each) for value, each in scores.items()}


def _lines(caption: str, chart: _Chart) -> Plot:
    series, points = chart.series, chart.points
    values = sorted({value for each in series for value in each.scores})

    def draw(axes: Axes) -> None:
        _draw_pairs(axes, points, _FAINT)
        for each in series:
            line = zip(*sorted(each.scores.items()), strict=True)
            marker = each.style.marker if len(values) <= 4 * _MOST_TICKS else ""
            axes.plot(*line, color=each.style.colour, marker=marker, markersize=5)
        _scale_across(axes, values)
        axes.grid(axis="y")

    return Plot(caption, chart.key, chart.metric, draw, chart.legend)


def _scale_across(axes: Axes, values: Sequence[float]) -> None:
    """Logarithmic when a linear axis would squeeze half the sorted values into one end."""
    if len(values) > 2 and values[0] > 0 and 5 * values[(len(values) - 1) // 2] < values[-1]:
        axes.set_xscale("log")
        axes.xaxis.set_major_formatter("{x:,g}")
    elif len(values) <= _MOST_TICKS and len({b - a for a, b in pairwise(values)}) <= 1:
        axes.set_xticks(values)
    elif all(isinstance(value, int) for value in values):
        axes.locator_params(axis="x", integer=True)


def _levels(caption: str, chart: _Chart, lower_is_better: bool) -> Plot:
    series, points = chart.series, chart.points
    scores = [point for each in series for point in each.scores.items()]
    best = _by_value(scores, min if lower_is_better else max)
    kept = sorted(best, key=best.__getitem__, reverse=not lower_is_better)[:_MOST_LEVELS]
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
    return Plot(caption, chart.metric, chart.key, draw, chart.legend)


def _draw_pairs(axes: Axes, pairs: Sequence[tuple[float, float]], style: Style) -> None:
    x, y = np.reshape(pairs, (-1, 2)).T
    draw_points(axes, x, y, style)
