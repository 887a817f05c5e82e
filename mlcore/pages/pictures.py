"""Plots and images as data URIs, which a page holds inside itself."""

import base64
import io
import warnings
from typing import Any

import numpy as np

from mlcore.dataset import Array
from mlcore.pages.blocks import Plot
from mlcore.pages.palette import INK
from mlcore.pages.plots import short

_LARGEST_THUMBNAIL = (64, 64)
_STYLE = {
    # A `$` in a label is a dollar, not the start of a formula.
    "text.parse_math": False,
    # Text stays text, so the browser's fonts draw the scripts that matplotlib's lack.
    "svg.fonttype": "none",
    "svg.hashsalt": "mlcore",
    "font.sans-serif": ["Arial", "DejaVu Sans"],
    "font.size": 11,
    "figure.figsize": (4.4, 3.2),
    "figure.constrained_layout.use": True,
    "savefig.dpi": 170,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.axisbelow": True,
    "axes.edgecolor": "#9aa3ad",
    "axes.labelcolor": INK,
    "axes.formatter.limits": (-4, 7),
    "grid.color": "#e8ebef",
    **{f"{axis}tick.color": "#9aa3ad" for axis in "xy"},
    **{f"{axis}tick.labelcolor": "#55606c" for axis in "xy"},
    **{f"{axis}tick.labelsize": 10 for axis in "xy"},
}


def svg(plot: Plot) -> str:
    import matplotlib
    from matplotlib.figure import Figure

    # From the defaults, so that a user's own matplotlib settings neither apply nor change.
    style: Any = {**matplotlib.rcParamsDefault, **_STYLE}
    del style["backend"]
    content = io.BytesIO()
    with matplotlib.rc_context(style), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing")
        figure = Figure()
        axes = figure.add_subplot(xlabel=short(plot.x_label, 44), ylabel=short(plot.y_label, 34))
        plot.draw(axes)
        _write_prices_out(axes)
        figure.savefig(content, format="svg", metadata={"Date": None, "Creator": None})
    return _data_uri("image/svg+xml", content)


def _write_prices_out(axes: Any) -> None:
    from matplotlib.ticker import MaxNLocator, ScalarFormatter

    for axis in (axes.xaxis, axes.yaxis):
        low, high = sorted(axis.get_view_interval())
        is_plain = type(axis.get_major_formatter()) is ScalarFormatter
        if is_plain and high - low >= 20_000 and max(-low, high) < 1e10:
            axis.set_major_formatter("{x:,.0f}")
            axis.set_major_locator(MaxNLocator(4, steps=[1, 2, 2.5, 5, 10]))


def png(image: Array) -> str:
    from PIL import Image

    picture = Image.fromarray(np.round(255 * image.clip(0, 1)).astype(np.uint8))
    picture.thumbnail(_LARGEST_THUMBNAIL)
    content = io.BytesIO()
    picture.save(content, format="png")
    return _data_uri("image/png", content)


def _data_uri(media_type: str, content: io.BytesIO) -> str:
    return f"data:{media_type};base64,{base64.b64encode(content.getvalue()).decode()}"
