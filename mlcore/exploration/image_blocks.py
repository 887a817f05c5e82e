"""The pictures of an image dataset."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING, Any

import numpy as np

from mlcore.errors import counted
from mlcore.exploration.explored_rows import ExploredRows
from mlcore.exploration.findings import Findings
from mlcore.pages.blocks import Beside, Block, Cell, Gallery, Plot, Table, Tile, portion
from mlcore.pages.moments import GroupMoments
from mlcore.pages.palette import ACCENT, INK, MAIN
from mlcore.pages.plots import short
from mlcore.pages.rows import Images

if TYPE_CHECKING:
    from matplotlib.axes import Axes


def image_blocks(findings: Findings, view: ExploredRows, labels: Sequence[str]) -> Iterator[Block]:
    images, found, data = view.images, findings.images, view.data
    if not (images and found):
        return
    moments = view.moments if images.data is data else GroupMoments(images.data)
    if not labels:
        yield from _averages(images, moments, {"all rows": 0}, "")
        return

    def row_tile(row: int) -> Tile:
        return Tile([images[view.position(row)]], f"row {row}")

    def extremes(caption: str, by_label: dict[str, Any]) -> Table:
        rows: list[list[Cell]] = []
        for label in labels:
            rows.append([label])
            for end in by_label[label].values():
                rows[-1] += [row_tile(end["row"]), f"{end['distance']:#.5g}"]
        return Table(caption, ["class", "nearest", "distance", "farthest", "distance"], rows)

    some = portion(len(labels), len(data.schema.classes), "classes")
    codes = {label: data.schema.classes.index(label) for label in labels}
    yield from _averages(images, moments, codes, some)
    tables = [extremes(f"Against the mean of their own class{some}", found["from_own_mean"])]
    if "difference" in found:
        tables.append(extremes(f"Against the mean {found['focus'][0]}", found["from_focus_mean"]))
    yield Beside(tables)
    if "difference" in found:
        yield from _difference(found["difference"], *found["focus"])


def _averages(
    images: Images, moments: GroupMoments, codes: dict[str, int], some: str
) -> Iterator[Block]:
    """Deviations reach half the scale at most, so they are drawn twice as bright."""
    means, deviations = [], []
    for label, code in codes.items():
        parts = moments.by_part[code]
        remark = " | ".join(parts) if images.data.has_parts else ""
        means.append(Tile([images.shades(m.mean) for m in parts.values()], label, remark))
        spreads = [images.shades(images.black + 2 * m.deviation) for m in parts.values()]
        deviations.append(Tile(spreads, label, remark))
    yield Gallery(f"Mean images{some}", means)
    yield Gallery(f"Deviation images: bright pixels vary most{some}", deviations)


def _difference(difference: dict[str, Any], first: str, second: str) -> Iterator[Block]:
    counts, largest = np.array(difference["counts"]), difference["largest"]

    def draw(axes: Axes) -> None:
        from matplotlib.colors import LinearSegmentedColormap

        colours = LinearSegmentedColormap.from_list("", [ACCENT.colour, "white", MAIN.colour])
        limit = max(largest["count"], 1)
        drawn = axes.imshow(counts, colours, vmin=-limit, vmax=limit, interpolation="nearest")
        axes.plot(largest["column"], largest["row"], "o", markersize=11, fillstyle="none", c=INK)
        axes.locator_params(integer=True)
        axes.figure.colorbar(drawn, label=f"{short(first, 14)} minus {short(second, 14)}")

    yield (
        f"Counting the images in which a pixel is above {difference['threshold']:g}, {first} and "
        f"{second} differ most at pixel {largest['pixel']} (row {largest['row']}, column "
        f"{largest['column']}): by {counted(largest['count'], 'image')}."
    )
    yield Plot(f"The pixels that tell {first} from {second}", "column", "row", draw)
