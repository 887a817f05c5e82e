"""Optional abilities of features and models. Each shortcut must equal the plain loop.

A classifier with class scores returns a `Prediction` from its shortcuts, so that they are kept.
"""

from collections.abc import Sequence
from typing import Any, Protocol, Self, runtime_checkable

from mlcore.dataset import Array
from mlcore.scoring.prediction import Prediction


class Model(Protocol):
    """The part of scikit-learn's estimator interface that a model needs."""

    def fit(self, X: Array, y: Array) -> Any: ...
    def predict(self, X: Array) -> Array: ...


@runtime_checkable
class PredictsWithScores(Protocol):
    def predict_with_scores(self, X: Array) -> Prediction:
        """What `predict` and `predict_proba` or `decision_function` give, from one pass."""


@runtime_checkable
class LeavesOneOut(Protocol):
    def leave_one_out(self, X: Array, y: Array) -> Array | Prediction | None:
        """Predict each row as a copy of this model fitted on all the other rows would.

        Called on an unfitted model. Return None when that cannot be done exactly, and the plain
        loop runs instead.
        """


@runtime_checkable
class FitsVariants(Protocol):
    def fit_variants(self, X: Array, y: Array, variants: Sequence[Self]) -> None:
        """Fit every variant in place, as its own `fit` would, while sharing the work.

        Called on the first of them. They differ only in parameters declared `one_pass=True`.
        Each then describes itself, and predicts through `predict_variants` if there is one.
        """


@runtime_checkable
class PredictsVariants(Protocol):
    def predict_variants(self, X: Array, variants: Sequence[Self]) -> Sequence[Array | Prediction]:
        """Predict `X` as each variant would, had it been fitted on the same rows as this model.

        Called on a fitted model. The variants differ from it only in parameters declared
        `one_pass=True`. Without `fit_variants` they are unfitted, and have no description. Raise
        if any is invalid for this data: the jobs are split until the failing one stands alone.
        """


@runtime_checkable
class LeavesOneOutVariants(Protocol):
    def leave_one_out_variants(
        self, X: Array, y: Array, variants: Sequence[Self]
    ) -> Sequence[Array | Prediction] | None:
        """`leave_one_out` for each variant (see `PredictsVariants`), in one pass."""


@runtime_checkable
class DescribesItself(Protocol):
    def describe(self) -> dict[str, Any]:
        """What the fitted model learned, as JSON values; it becomes `Result.learned`.

        Two keys are shown by name: `text`, a list of lines for people, and `thresholds`, a list
        of `{"feature": position, "value": number}` that the report draws.
        """


@runtime_checkable
class HasNotes(Protocol):
    notes_: list[str]
    """What the user should know about a fit, set by `fit`; it joins the run's notes."""


def is_stateless(step: object) -> bool:
    """Whether a feature step sets `stateless = True`: each output row depends on that row alone.

    Such a step is applied once to all rows, and keeps the leave-one-out shortcuts exact.
    """
    return getattr(step, "stateless", False) is True


def reads_categories(step: object) -> bool:
    """Whether a model or feature step sets `reads_categories = True`.

    When both do, category codes and gaps reach the model as they are, with no encoding.
    """
    return getattr(step, "reads_categories", False) is True
