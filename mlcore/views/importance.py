"""How much the score depends on each of the user's columns."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING

from mlcore.pages.blocks import Beside, Block, Plot, Table, portion
from mlcore.pages.palette import INK, MAIN
from mlcore.pages.plots import short
from mlcore.storage.result import Result
from mlcore.views.phrases import number

if TYPE_CHECKING:
    from matplotlib.axes import Axes

_MOST_COLUMNS = 15


def importance_blocks(result: Result) -> Iterator[Block]:
    if not (shown := result.importance[:_MOST_COLUMNS]):
        return
    loss = f"{'rise' if result.lower_is_better else 'fall'} in {result.headline}"
    top = shown[0]["high"]
    rows = [
        (
            c["column"],
            number(c["mean"], top),
            f"{number(c['low'], top)} to {number(c['high'], top)}",
        )
        for c in shown
    ]
    some = portion(len(shown), len(result.importance), "columns")

    def draw(axes: Axes) -> None:
        places = range(len(shown))
        axes.barh(places, [column["mean"] for column in shown], 0.65, color=MAIN.colour)
        axes.hlines(places, [c["low"] for c in shown], [c["high"] for c in shown], INK)
        axes.set_yticks(places, [short(column["column"]) for column in shown])
        axes.invert_yaxis()
        axes.locator_params(axis="x", nbins=4)
        axes.grid(axis="x")

    caption = f"Importance: how the score suffers when a column is shuffled{some}"
    table = Table(caption, ["column", loss, "95% interval"], rows)
    yield Beside([table, Plot("Importance, with 95% intervals", loss, "", draw)])
