"""What a model learned, drawn over its data: regions, thresholds, or a line."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from typing import TYPE_CHECKING

import numpy as np

from mlcore.dataset import Array, Dataset, Schema
from mlcore.engine import model_calls
from mlcore.engine.output_rule import apply_rule
from mlcore.pages.blocks import Key, Plot, portion
from mlcore.pages.palette import ACCENT, INK, MAIN, Colouring
from mlcore.pages.plots import draw_classes, draw_points, histogram, some_rows, with_dates
from mlcore.pages.rows import cell_text
from mlcore.storage.result import Result
from mlcore.views.report.refit import Refit
from mlcore.views.report.sources import ReportSources

if TYPE_CHECKING:
    from matplotlib.axes import Axes

_GRID = 220
_MOST_THRESHOLD_PLOTS = 6
Predict = Callable[[Array], Array]


def model_plots(
    result: Result, data: Dataset, sources: ReportSources, x_range: Sequence[float] | None
) -> Iterator[Plot]:
    refit = Refit(result, data, sources)
    if result.learned.get("thresholds"):
        yield from _threshold_plots(refit)
    yield from _fit_plots(result, refit, x_range)


def _threshold_plots(refit: Refit) -> Iterator[Plot]:
    by_feature: dict[int, list[float]] = {}
    # The stored thresholds number the features as the release that made the run encoded them.
    for threshold in model_calls.describe(refit.pipeline.model)["thresholds"]:
        by_feature.setdefault(threshold["feature"], []).append(threshold["value"])
    features = refit.features
    for feature, values in list(by_feature.items())[:_MOST_THRESHOLD_PLOTS]:
        name = features.schema.columns[feature]
        where = " and ".join(map(cell_text, values)) if len(values) < 4 else "several places"
        caption = f"Training rows by {name}, cut at {where}"
        yield histogram(caption, name, features.X[:, feature], features, values)


def _fit_plots(result: Result, refit: Refit, x_range: Sequence[float] | None) -> Iterator[Plot]:
    """Regions for classes in two columns, or a line for numbers on one.

    The columns are the dataset's own if it has so few, else those of the feature step.
    """
    data = refit.data
    width = 2 if data.schema.classes else 1

    def fits(schema: Schema) -> bool:
        return len(schema.columns) == width and not schema.categories

    if fits(data.schema):
        schema, transform = data.schema, None

        def predict(X: Array) -> Array:
            return refit.pipeline.predict(X).values

    elif fits(schema := refit.features.schema):
        pipeline, transform = refit.pipeline, refit.pipeline.transform

        def predict(X: Array) -> Array:
            output = model_calls.predict(pipeline.model, X, schema)
            return apply_rule(pipeline.rule, output, schema).values
    else:
        return
    rows = some_rows(len(data))
    points = (transform(data.X[rows]) if transform else data.X[rows]).astype(np.float64)
    split = "" if len(result.folds) == 1 else " in the first scored split"
    split += portion(len(rows), len(data), "rows")
    if schema.classes:
        stored = result.predictions
        missed = np.isin(data.rows[rows], stored.row[stored.actual != stored.predicted])
        plot = _regions(f"Decision regions{split}", schema, points, data.y[rows], missed, predict)
        yield with_dates(plot, schema)
    else:
        x = points[:, 0]
        low, high = x_range or (np.nanmin(x), np.nanmax(x))
        across = np.linspace(low, high, _GRID)
        line = _line(f"The fitted line{split}", schema, x, data.y[rows], across, predict)
        yield with_dates(line, schema)


def _across(values: Array) -> Array:
    low, high = np.nanmin(values), np.nanmax(values)
    margin = 0.05 * (high - low) or 0.5
    return np.linspace(low - margin, high + margin, _GRID)


def _regions(
    caption: str, schema: Schema, points: Array, y: Array, missed: Array, predict: Predict
) -> Plot:
    across, up = map(_across, points.T)
    grid = np.stack(np.meshgrid(across, up), axis=-1).reshape(-1, 2)
    colouring = Colouring.of(schema.classes, y)
    regions = colouring.of_class[predict(grid)].reshape(_GRID, _GRID)

    def draw(axes: Axes) -> None:
        from matplotlib.colors import to_rgba_array

        tints = to_rgba_array([style.colour for style in colouring.styles], alpha=0.2)
        extent = across[0], across[-1], up[0], up[-1]
        axes.imshow(tints[regions], extent=extent, origin="lower", aspect="auto")
        draw_classes(axes, points, y, colouring)
        axes.plot(*points[missed].T, "o", color=INK, fillstyle="none", markersize=9, mew=0.9)

    ringed = [Key("mislabelled when tested", INK, "○")] if missed.any() else []
    return Plot(
        caption,
        schema.columns[0],
        schema.columns[1],
        draw,
        [*colouring.legend, *ringed],
        schema.target,
    )


def _line(
    caption: str, schema: Schema, x: Array, y: Array, across: Array, predict: Predict
) -> Plot:
    fitted = predict(across[:, None])

    def draw(axes: Axes) -> None:
        draw_points(axes, x, y)
        axes.plot(across, fitted, color=ACCENT.colour, linewidth=2)

    legend = [MAIN.key("rows"), Key("fitted", ACCENT.colour, "▬")]
    return Plot(caption, schema.columns[0], schema.target, draw, legend)
