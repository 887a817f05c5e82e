"""Colours that colour-blind readers can tell apart, each backed by a shape of its own."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from mlcore.dataset import Array
from mlcore.pages.blocks import Key

INK = "#1c2530"
GREY = "#b4bbc3"


@dataclass(frozen=True)
class Style:
    colour: str
    marker: str
    """As matplotlib names it."""
    symbol: str
    """The same shape as a character, for the legend."""

    def key(self, label: str) -> Key:
        return Key(label, self.colour, self.symbol)


# Seven of Okabe and Ito's colours, then three of Paul Tol's.
STYLES = (
    Style("#0072b2", "o", "●"),
    Style("#e69f00", "s", "■"),
    Style("#009e73", "^", "▲"),
    Style("#cc79a7", "D", "◆"),
    Style("#56b4e9", "v", "▼"),
    Style("#d55e00", "P", "✚"),
    Style("#222222", "X", "✖"),
    Style("#882255", "*", "★"),
    Style("#999933", "<", "◀"),
    Style("#332288", ">", "▶"),
)
MAIN, ACCENT = STYLES[0], STYLES[5]
_OTHERS = Style(GREY, ".", "•")


@dataclass(frozen=True, eq=False)
class Colouring:
    """A style for each class. When styles run out, the smaller classes share grey."""

    styles: Sequence[Style]
    legend: Sequence[Key]
    of_class: Array
    """Each class's position in `styles`."""

    @classmethod
    def of(cls, classes: Sequence[str], y: Array) -> "Colouring":
        sizes = np.bincount(y, minlength=len(classes))
        named = np.sort(np.argsort(-sizes, kind="stable")[: len(STYLES)])
        styles, labels = list(STYLES[: len(named)]), [classes[code] for code in named]
        of_class = np.full(len(classes), len(named))
        of_class[named] = np.arange(len(named))
        if others := len(classes) - len(named):
            styles.append(_OTHERS)
            labels.append(f"{others:,} more")
        return cls(styles, list(map(Style.key, styles, labels)), of_class)
