"""The checks that feature steps and models share: both are fitted, then applied to rows."""

import warnings
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from mlcore.dataset import Array, Dataset, Schema
from mlcore.errors import describe_error
from mlcore.testing.samples import respelled, writable
from mlcore.testing.trial import Checks, ConformanceError, Trial, agree, require

Apply = Callable[[Array], Array]


@dataclass(frozen=True)
class EstimatorChecks:
    fit: Callable[[Trial, Dataset], Apply]
    """Fits a new estimator, and returns its `transform` or `predict` with the output checked."""

    def by_name(self) -> Checks:
        return {
            "runs": self.runs,
            "inputs_unchanged": self.inputs_unchanged,
            "determinism": self.determinism,
            "rows_independent": self.rows_independent,
            "label_spelling": self.label_spelling,
        }

    def runs(self, trial: Trial, data: Dataset) -> None:
        copy = writable(data)
        try:
            self.fit(trial, copy)(copy.X)
        except Exception as error:
            advice = "If it needs another kind of data, pass some as data=."
            raise ConformanceError(f"{describe_error(error)}. {advice}") from error

    def inputs_unchanged(self, trial: Trial, data: Dataset) -> None:
        copy = writable(data)
        self.fit(trial, copy)(copy.X)
        require(copy.fingerprint == data.fingerprint, "it changed X or y, which other jobs share")

    def determinism(self, trial: Trial, data: Dataset) -> None:
        first, *others = (self.fit(trial, data)(data.X) for _ in range(3))
        require(
            all(agree(first, other) for other in others),
            "two fits with one seed differ; use context.seed, or a random_state parameter",
        )

    def rows_independent(self, trial: Trial, data: Dataset) -> None:
        apply = self.fit(trial, data)
        rows = data.X[:50]
        require(
            agree(np.concatenate([apply(row[None]) for row in rows]), apply(rows)),
            "a row's output depends on the rows given with it, so test rows would leak; "
            "learn only in fit",
        )

    def label_spelling(self, trial: Trial, data: Dataset) -> None:
        require(
            agree(self.fit(trial, respelled(data))(data.X), self.fit(trial, data)(data.X)),
            "its output changes when the classes are renamed",
        )


def scikit_learn(trial: Trial, data: Dataset) -> None:
    """scikit-learn's own checks, for a class of the plugin's own that derives from its base."""
    from sklearn.base import BaseEstimator
    from sklearn.utils.estimator_checks import check_estimator

    # They bring tables of their own, which a component for images would refuse.
    if data.schema.image_shape:
        return
    estimator = trial.build(None, Schema(task=data.schema.task))
    homes = {each.__module__.partition(".")[0] for each in (estimator, trial.component.factory)}
    if isinstance(estimator, BaseEstimator) and len(homes) == 1 and homes != {"sklearn"}:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")
            excused = dict.fromkeys(trial.skip, "skipped")
            results = check_estimator(estimator, expected_failed_checks=excused, on_fail=None)
        failed = {r["check_name"]: r["exception"] for r in results if r["status"] == "failed"}
        require(not failed, "".join(f"\n  {name}: {error}" for name, error in failed.items()))
