"""Categories as indicators, as codes, or as the mean target of their rows."""

from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np

from mlcore.dataset import Array, Origin
from mlcore.encoding.column import count_codes, most_frequent

MANY_CATEGORIES = 100
"""Beyond this many, only the most frequent get a column each, and summaries cover them all."""

_MOST_CLASSES = 10
_FOLDS = 5
_PRIOR_ROWS = 5


@dataclass(eq=False)
class OneHot:
    """A column for each training category; any other category is all zeros.

    Of many categories, those beyond the most frequent share one column, with any that is new.
    """

    codes: Array = field(default_factory=lambda: np.empty(0, np.intp))
    fill: float | None = None
    """What a gap counts as. None if training had gaps, which then have an indicator instead."""
    pools_rare: bool = False

    def fit_transform(self, values: Array, texts: Sequence[str]) -> Array:
        counts = count_codes(values)
        self.codes = most_frequent(counts, MANY_CATEGORIES)
        self.pools_rare = bool(np.count_nonzero(counts) > MANY_CATEGORIES)
        self.fill = float(counts.argmax()) if counts.sum() == len(values) else None
        return self.transform(values, texts)

    def transform(self, values: Array, texts: Sequence[str]) -> Array:
        if self.fill is not None:
            values = np.where(np.isnan(values), self.fill, values)
        indicators: Array = self.codes[:, None] == values
        if self.pools_rare:
            indicators = np.vstack([indicators, ~indicators.any(axis=0) & ~np.isnan(values)])
        return indicators.T

    def columns(self, name: str, texts: Sequence[str]) -> list[tuple[str, Origin]]:
        own = [texts[code] for code in self.codes]
        columns = [(f"{name}={text}", Origin(name, "category", text)) for text in own]
        if self.pools_rare:
            columns.append((f"{name} is rare", Origin(name, "category")))
        return columns


@dataclass(eq=False)
class Codes:
    """The codes as they are, but that those beyond the `most` most frequent become gaps."""

    most: int | None

    def fit_transform(self, values: Array, texts: Sequence[str]) -> Array:
        self.codes = most_frequent(count_codes(values), self.most)
        return self.transform(values, texts)

    def transform(self, values: Array, texts: Sequence[str]) -> Array:
        if self.most is not None:
            values = np.where(np.isin(values, self.codes), values, np.nan)
        return values[:, None]

    def columns(self, name: str, texts: Sequence[str]) -> list[tuple[str, Origin]]:
        return [(name, Origin(name))]


class TargetMeans:
    """How far a category's mean target lies from the overall mean, in standard deviations.

    A category with few rows is drawn towards 0. Classes have a column each, as targets of 0 and 1.
    """

    def __init__(self, y: Array, classes: Sequence[str]) -> None:
        targets, self.suffixes = y[:, None], ["mean"]
        if classes:
            counts = np.bincount(y)
            # Each class but one tells something new.
            kept = most_frequent(counts, min(_MOST_CLASSES, max(1, len(np.unique(y)) - 1)))
            targets, self.suffixes = targets == kept, [f"share of {classes[c]}" for c in kept]
        spread = targets.std(axis=0)
        self._targets = (targets - targets.mean(axis=0)) / np.where(spread > 0, spread, 1)

    def fit_transform(self, values: Array, texts: Sequence[str]) -> Array:
        """A training row gets the means of other rows: its own would give its target away."""
        targets = vars(self).pop("_targets")
        folds = np.random.default_rng(0).permutation(len(values)) % _FOLDS
        block = np.empty(targets.shape)
        for held in (folds == fold for fold in range(_FOLDS)):
            block[held] = _look_up(_means(values[~held], targets[~held]), values[held])
        self.means = _means(values, targets)
        return block

    def transform(self, values: Array, texts: Sequence[str]) -> Array:
        return _look_up(self.means, values)

    def columns(self, name: str, texts: Sequence[str]) -> list[tuple[str, Origin]]:
        return [(f"{name}.{suffix}", Origin(name, "unitless")) for suffix in self.suffixes]


def _means(values: Array, targets: Array) -> Array:
    known = ~np.isnan(values)
    codes = values[known].astype(np.intp)
    sums = np.column_stack([np.bincount(codes, target, 1) for target in targets[known].T])
    means: Array = sums / (count_codes(values)[:, None] + _PRIOR_ROWS)
    return means


def _look_up(means: Array, values: Array) -> Array:
    known = values < len(means)
    block = np.zeros((len(values), means.shape[1]))
    block[known] = means[values[known].astype(np.intp)]
    return block
