"""Predict every split, through a model's shortcuts where they are exact, else by the plain loop."""

import copy
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np

from mlcore.dataset import Array, Schema
from mlcore.engine.folds import Fold, Folds
from mlcore.errors import InputError
from mlcore.pipeline import as_predictions
from mlcore.protocols import DescribesItself, LeavesOneOut, LeavesOneOutVariants, PredictsVariants
from mlcore.result import plain_json
from mlcore.terminal import progress

ModelConfigs = Sequence[Mapping[str, Any]]


@dataclass
class Predicted:
    """What one model config produced."""

    by_split: list[Array] = field(default_factory=list)
    """Predictions for each split's test rows; leave-one-out may deliver them as one array."""
    learned: dict[str, Any] = field(default_factory=dict)
    notes: list[str] = field(default_factory=list)
    tuned: list[dict[str, Any]] = field(default_factory=list)

    def pooled(self, folds: Folds) -> Array:
        """The predictions for the rows of `Splitting.scored`."""
        evaluation = folds.splitting.evaluation
        if evaluation.is_leave_one_out:
            return np.concatenate(self.by_split)
        pairs = zip(self.by_split, evaluation.splits, strict=True)
        return np.concatenate([predicted for predicted, split in pairs if split.scored])

    def extend(self, later: "Predicted") -> None:
        if not self.by_split:
            self.learned = later.learned
        self.by_split += later.by_split
        self.notes += [note for note in later.notes if note not in self.notes]
        self.tuned += later.tuned


@dataclass(frozen=True)
class _OnlyClass:
    """Stands in for a classifier that refuses to be fitted on a single class."""

    code: int

    def predict(self, X: Array) -> Array:
        return np.full(len(X), self.code)

    def predict_variants(self, X: Array, variants: Sequence[object]) -> list[Array]:
        return [self.predict(X)] * len(variants)


def predict_splits(folds: Folds, configs: ModelConfigs) -> list[Predicted]:
    """One result for each model config; the configs differ only in `one_pass` parameters."""
    evaluation = folds.splitting.evaluation
    if evaluation.is_leave_one_out and (at_once := _leave_one_out(folds, configs)):
        return at_once
    totals = [Predicted() for _ in configs]
    for index in progress(range(len(evaluation.splits)), "Splits"):
        for total, part in zip(totals, predict_fold(folds, index, configs), strict=True):
            total.extend(part)
    return totals


def predict_fold(folds: Folds, index: int, configs: ModelConfigs) -> list[Predicted]:
    fold, describe = folds[index], index == 0
    models, results = _build(folds, fold.schema, configs)
    if len(models) > 1 and isinstance(models[0], PredictsVariants):
        outputs = _fit_variants(models, results, fold, describe).predict_variants(
            fold.X_test, models
        )
    else:
        pairs = zip(models, results, strict=True)
        outputs = [
            _fit(model, result, fold, describe).predict(fold.X_test) for model, result in pairs
        ]
    return _with_outputs(results, outputs, len(fold.X_test), fold.schema)


def _leave_one_out(folds: Folds, configs: ModelConfigs) -> list[Predicted] | None:
    if folds.whole is None:
        return None
    (X, schema), y = folds.whole, folds.splitting.data.y
    models, results = _build(folds, schema, configs)
    outputs: Sequence[Array | None] | None = None
    if len(models) > 1 and isinstance(models[0], LeavesOneOutVariants):
        outputs = models[0].leave_one_out_variants(X, y, models)
    elif isinstance(models[0], LeavesOneOut):
        outputs = [model.leave_one_out(X, y) for model in models]
    if outputs is None or any(output is None for output in outputs):
        return None
    # `learned` is the first fold's, as in the plain loop.
    _fit_variants(models, results, folds[0], describe=True)
    return _with_outputs(results, outputs, len(y), schema)


def _build(
    folds: Folds, schema: Schema, configs: ModelConfigs
) -> tuple[list[Any], list[Predicted]]:
    models, results = [], [Predicted() for _ in configs]
    for config, result in zip(configs, results, strict=True):
        context = replace(folds.preparation.context, schema=schema, notes=result.notes)
        models.append(context.build("model", config))
    return models, results


def _fit_variants(models: list[Any], results: list[Predicted], fold: Fold, describe: bool) -> Any:
    """Return a fitted copy of the first; the others are fitted only to describe themselves."""
    fitted = _fit(copy.deepcopy(models[0]), results[0], fold, describe)
    if results[0].learned or results[0].notes:
        for model, result in zip(models[1:], results[1:], strict=True):
            _fit(copy.deepcopy(model), result, fold, describe)
    return fitted


def _fit(model: Any, result: Predicted, fold: Fold, describe: bool) -> Any:
    try:
        model.fit(fold.X_train, fold.y_train)
    except ValueError as error:
        one_class = fold.schema.classes and np.ptp(fold.y_train) == 0
        if isinstance(error, InputError) or not one_class:
            raise
        result.notes.append("A split had one class to train on, so it predicts that class.")
        return _OnlyClass(fold.y_train[0])
    result.notes += getattr(model, "notes_", ())
    if describe:
        result.learned = _learned(model)
    return model


def _with_outputs(
    results: list[Predicted], outputs: Sequence[Any], rows: int, schema: Schema
) -> list[Predicted]:
    for result, output in zip(results, outputs, strict=True):
        result.by_split = [as_predictions(output, rows, schema)]
    return results


def _learned(model: Any) -> dict[str, Any]:
    if isinstance(model, DescribesItself):
        described = model.describe()
    elif hasattr(model, "coef_") and hasattr(model, "intercept_"):
        described = {"coef": model.coef_, "intercept": model.intercept_}
    else:
        return {}
    return plain_json(described)
