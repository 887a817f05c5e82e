"""What an evaluator returns: which rows to train on and which to score."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Literal, TypeAlias, overload

import numpy as np

from mlcore.dataset import Array

Dependence: TypeAlias = Literal["none", "groups", "time"]


@dataclass(frozen=True, eq=False)
class Split:
    """Positions in the selected data. Training order matters: it breaks distance ties."""

    train: Array
    test: Array
    scored: bool = True
    """Whether this split counts towards the headline metrics and `predictions.csv`."""

    def __post_init__(self) -> None:
        for side in ("train", "test"):
            object.__setattr__(self, side, np.asarray(getattr(self, side)))


class _EachRowLeftOut(Sequence[Split]):
    """The n splits of leave-one-out, made on demand because together they hold n² positions."""

    def __init__(self, rows: int) -> None:
        self._rows = np.arange(rows)

    def __len__(self) -> int:
        return len(self._rows)

    @overload
    def __getitem__(self, index: int) -> Split: ...
    @overload
    def __getitem__(self, index: slice) -> Sequence[Split]: ...
    def __getitem__(self, index: int | slice) -> Split | Sequence[Split]:
        if isinstance(index, slice):
            return [self[row] for row in self._rows[index]]
        test = self._rows[[index]]
        return Split(np.delete(self._rows, test), test)


@dataclass(frozen=True, eq=False)
class Evaluation:
    """Splits, and how to present them. An evaluator may also return just an iterable of splits."""

    splits: Sequence[Split]
    """Any iterable will do, also of `(train, test)` pairs."""
    description: str = ""
    """For the report: "5 stratified folds"."""
    on_training_rows: bool = False
    """Test rows are training rows on purpose; any other overlap is refused."""
    is_curve: bool = False
    """The splits differ in training size, and the report plots the score against it."""
    hidden_columns: tuple[str, ...] = ()
    """Input columns that the model must not see, such as the one that groups rows."""
    grouped: bool = False
    """Rows come in groups that resemble each other, so only whole groups are independent."""
    groups: Array | None = None
    """With `grouped`, each row's group as a whole number from 0."""
    over_time: bool = False
    """Each split tests rows that come after its training rows."""
    is_swap: bool = False
    """The two splits are each other's reverse, so each direction is reported and tested alone."""
    inner: Mapping[str, Any] | None = None
    """The evaluator, as its `name` and parameters, that splits training rows in the same way.

    Tuning, thresholds and calibration use it, unless `tune.evaluator` names another. Without
    one, they use this evaluator itself.
    """

    def __post_init__(self) -> None:
        if not self.is_leave_one_out:
            given: Iterable[Any] = self.splits
            splits = [split if isinstance(split, Split) else Split(*split) for split in given]
            object.__setattr__(self, "splits", splits)

    @classmethod
    def leave_one_out(cls, rows: int) -> "Evaluation":
        """Every row against all others; models that offer a shortcut then use it."""
        return cls(_EachRowLeftOut(rows), f"leave-one-out, {rows:,} rows")

    @property
    def dependence(self) -> Dependence:
        """How the rows depend on each other, which intervals and tests must respect."""
        if self.over_time:
            return "time"
        return "groups" if self.grouped else "none"

    @property
    def is_leave_one_out(self) -> bool:
        return isinstance(self.splits, _EachRowLeftOut)
