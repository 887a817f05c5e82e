"""Leave-one-out through fitted steps: what a step, and then a model, can offer to make it quick.

Without one row, most steps learn nearly what they learn from all rows. A step says how its fit
would change, the engine gathers that into a `LeftOut`, and the model predicts from it.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Protocol, Self, runtime_checkable

from mlcore.dataset import Array
from mlcore.scoring.prediction import Prediction


@runtime_checkable
class GroupsLeftOutRows(Protocol):
    def left_out_groups(self, X: Array, span_only: bool) -> Array | None:
        """A whole number for each row, equal for rows without which this step learns the same.

        The step is then fitted once for each group. With `span_only`, two fits also count as the
        same if their outputs and a constant span the same space. Return None for the plain loop.
        """


@runtime_checkable
class RescalesColumns(Protocol):
    def left_out_scaling(self, X: Array) -> tuple[Array, Array]:
        """`shift` and `scale`, both shaped like `X`, of a step that is last before the model.

        Fitted without row `i`, the step must compute `(X - shift[i]) / scale[i]`. Scales are
        positive; a NaN among a row's scales has that row refitted alone.
        """


@dataclass(frozen=True, eq=False)
class LeftOut:
    """Some rows, each to be predicted by a model that is fitted on all the other rows of `X`."""

    X: Array
    y: Array
    rows: Array
    """Positions in `X`, ascending. None of them is the only row of its class."""
    shift: Array | None = None
    scale: Array | None = None
    """Both None, or of shape (len(rows), columns): see `inputs`."""
    quicker: str = ""
    """Advice for `mlcore.progress` to give, should the work take minutes."""

    def inputs(self, index: int) -> Array:
        """Every row as the model gets it while `rows[index]` is the one left out."""
        if self.shift is None or self.scale is None:
            return self.X
        scaled: Array = (self.X - self.shift[index]) / self.scale[index]
        return scaled


@runtime_checkable
class PredictsLeftOut(Protocol):
    def predict_left_out(
        self, left_out: LeftOut, variants: Sequence[Self]
    ) -> tuple[Sequence[Array | Prediction], Array] | None:
        """Each variant's predictions for `left_out.rows`, and a mask of the doubtful ones.

        Called on the first of the variants, which are unfitted and differ only in `one_pass`
        parameters. The engine refits a doubtful row alone, so any finite values will do for it.
        Return None to have every row refitted.
        """


def depends_on_span_only(model: object) -> bool:
    """Whether a model sets `depends_on_span_only = True`, as least squares can.

    Its predictions then depend only on the space that the columns and a constant span, so the
    value that fills a gap does not matter once the gap has an indicator.
    """
    return getattr(model, "depends_on_span_only", False) is True
