"""What a page is made of. Blocks hold plain text and numbers; a plain `str` is a paragraph."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING, TypeAlias

from mlcore.dataset import Array

if TYPE_CHECKING:
    from matplotlib.axes import Axes


@dataclass(frozen=True)
class Facts:
    lines: Mapping[str, str]
    advice: Mapping[str, Sequence[str]] = field(default_factory=dict)
    """What to type to change a line, which only a terminal shows."""


@dataclass(frozen=True)
class Notes:
    lines: Sequence[str]


@dataclass(frozen=True)
class Code:
    """Shown in a fixed width, with its spaces and line ends."""

    text: str
    caption: str = ""


@dataclass(frozen=True)
class Score:
    name: str
    value: str
    remark: str = ""


@dataclass(frozen=True)
class Scores:
    scores: Sequence[Score]


@dataclass(frozen=True)
class Tile:
    """Images side by side, each with values from 0 (black) to 1 (white)."""

    images: Sequence[Array]
    label: str
    remark: str = ""

    def __str__(self) -> str:
        return self.label


@dataclass(frozen=True)
class Gallery:
    caption: str
    tiles: Sequence[Tile]


@dataclass(frozen=True)
class Shaded:
    """A table cell, coloured by whether it is a mistake, with a `strength` from 0 to 1."""

    text: str
    strength: float
    is_mistake: bool = False

    def __str__(self) -> str:
        return self.text


Cell: TypeAlias = str | Shaded | Tile


@dataclass(frozen=True)
class Table:
    caption: str
    headers: Sequence[str]
    rows: Sequence[Sequence[Cell]]
    left: int = 1
    """How many columns hold text; the others are aligned as numbers."""
    upright: bool = False
    """Whether the headers of the numbers are turned on end, to keep their columns narrow."""


@dataclass(frozen=True)
class Key:
    """An entry of a plot's legend."""

    label: str
    colour: str
    symbol: str


@dataclass(frozen=True)
class Plot:
    """Drawn only when the page is rendered, so that a terminal never waits for matplotlib."""

    caption: str
    x_label: str
    y_label: str
    draw: Callable[[Axes], object]
    legend: Sequence[Key] = ()
    legend_title: str = ""


@dataclass(frozen=True)
class Branch:
    label: str
    remark: str
    branches: Sequence[Branch]


@dataclass(frozen=True)
class Tree:
    caption: str
    root: Branch
    outline: str
    """The same as indented lines, for a terminal."""


@dataclass(frozen=True)
class Beside:
    """Blocks in columns, as far as the window has room."""

    blocks: Sequence[Block]


@dataclass(frozen=True)
class Detail:
    """Blocks that a page shows, and a terminal only when asked."""

    blocks: Sequence[Block]


Block: TypeAlias = (
    str | Facts | Notes | Code | Scores | Gallery | Table | Plot | Tree | Beside | Detail
)


@dataclass(frozen=True)
class Page:
    title: str
    subtitle: str
    lead: Sequence[Block]
    sections: Mapping[str, Sequence[Block]]
    """By heading; an empty one is not shown."""

    @property
    def blocks(self) -> list[Block]:
        return [*self.lead, *(block for section in self.sections.values() for block in section)]

    def extended(self, heading: str, blocks: Iterable[Block]) -> Page:
        """With these blocks at the end of a section, which may be new."""
        section = [*self.sections.get(heading, ()), *blocks]
        return replace(self, sections={**self.sections, heading: section})


def portion(shown: int, total: int, noun: str) -> str:
    """The end of a caption that admits to a top-N view; nothing when all is shown."""
    return f" ({shown:,} of {total:,} {noun})" if shown < total else ""
