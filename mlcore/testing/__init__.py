"""Conformance checks for plugins; call one from a test: `check_model("mine")`.

Each takes a registered component's name, or its factory, and the parameters to check it with. It
raises `ConformanceError` for the first check that fails. `skip` names checks to leave out, either
mlcore's or scikit-learn's. `data` replaces the small sample datasets.
"""

from collections.abc import Collection, Mapping, Sequence
from typing import Any

from mlcore.dataset import Dataset
from mlcore.testing import datasets, evaluators, features, metrics, models
from mlcore.testing.shortcuts import ShortcutChecks
from mlcore.testing.trial import ROUNDING, ConformanceError, Subject, Trial, run_checks

__all__ = [
    "ConformanceError",
    "check_dataset",
    "check_evaluator",
    "check_features",
    "check_metric",
    "check_model",
]


def check_dataset(
    subject: Subject, parameters: Mapping[str, Any] | None = None, *, skip: Collection[str] = ()
) -> None:
    """Check that a dataset is well formed, follows the seed and leaves its files alone."""
    run_checks("dataset", datasets.CHECKS, subject, parameters, None, skip)


def check_features(
    subject: Subject,
    parameters: Mapping[str, Any] | None = None,
    *,
    data: Dataset | None = None,
    skip: Collection[str] = (),
) -> None:
    """Check that a feature step is repeatable, cannot leak, and is `stateless` only if it is."""
    run_checks("features", features.CHECKS, subject, parameters, data, skip)


def check_model(
    subject: Subject,
    parameters: Mapping[str, Any] | None = None,
    *,
    data: Dataset | None = None,
    skip: Collection[str] = (),
    variants: Mapping[str, Sequence[Any]] | None = None,
    tolerance: float = ROUNDING,
) -> None:
    """Check that a model is repeatable, takes any labels, and that its shortcuts are exact.

    `variants` gives values to try for `one_pass` parameters; by default they follow from the types.
    An iterative solver may need a wider `tolerance`, as a share of the largest predicted number.
    """
    checks = models.checks(ShortcutChecks(variants or {}, tolerance))
    run_checks("model", checks, subject, parameters, data, skip)


def check_evaluator(
    subject: Subject,
    parameters: Mapping[str, Any] | None = None,
    *,
    data: Dataset | None = None,
    skip: Collection[str] = (),
) -> None:
    """Check that an evaluator's splits are disjoint and follow the seed."""
    run_checks("evaluator", evaluators.CHECKS, subject, parameters, data, skip)


def check_metric(subject: Subject, *, skip: Collection[str] = ()) -> None:
    """Check that a metric prefers the better model, keeps its bounds and survives small folds."""
    trial = Trial.of("metric", subject, None, skip)
    trial.run(metrics.CHECKS, metrics.samples(trial.component))
