"""Fit the models of one batch on one fold, in one pass where the model offers that."""

import copy
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np

from mlcore.components.context import Context
from mlcore.components.protocols import FitsVariants, HasNotes, PredictsVariants
from mlcore.dataset import Array, Schema
from mlcore.engine.folds import Fold
from mlcore.engine.learned import describe_models
from mlcore.engine.model_calls import as_prediction, predict
from mlcore.engine.warning_notes import warnings_into
from mlcore.errors import InputError
from mlcore.scoring.prediction import Prediction
from mlcore.storage.records import Section


class WarnedTogether(Exception):
    """Shared work raised a warning, and only running the variants apart tells whose it is."""


@dataclass(frozen=True)
class _OnlyClass:
    """Stands in for a classifier that refuses to be fitted on a single class."""

    classes_: Array

    def predict_with_scores(self, X: Array) -> Prediction:
        return Prediction(self.classes_.repeat(len(X)), np.ones((len(X), 1)))


@dataclass
class Variants:
    """Models whose configs differ only in `one_pass` parameters, each with its notes."""

    models: list[Any]
    notes: list[list[str]]
    _shared: Any = field(default=None, init=False)
    """The fitted model that predicts for all, if there is one."""
    _all_fitted_on: Fold | None = field(default=None, init=False)

    @classmethod
    def build(cls, context: Context, schema: Schema, configs: Sequence[Section]) -> "Variants":
        notes: list[list[str]] = [[] for _ in configs]
        models = []
        for config, own in zip(configs, notes, strict=True):
            with warnings_into(own):
                models.append(replace(context, schema=schema, notes=own).build("model", config))
        return cls(models, notes)

    def fit(self, fold: Fold) -> None:
        first, X, y = self.models[0], fold.X_train, fold.y_train
        self._all_fitted_on = fold
        can_share = len(self.models) > 1 and not _is_one_class(y, fold.schema)
        if can_share and isinstance(first, FitsVariants):
            self.together(first.fit_variants, X, y, self.models)
            self._shared = first if isinstance(first, PredictsVariants) else None
        elif can_share and isinstance(first, PredictsVariants):
            self._shared, self._all_fitted_on = copy.deepcopy(first), None
            self.together(self._shared.fit, X, y)
        else:
            for index, notes in enumerate(self.notes):
                with warnings_into(notes):
                    self.models[index] = fit_alone(self.models[index], X, y, fold.schema, notes)
        for model, notes in zip(self.models, self.notes, strict=True):
            if isinstance(model, HasNotes):
                notes += model.notes_

    def predict(self, X: Array, fold: Fold) -> list[Prediction]:
        if self._shared is not None:
            outputs = self.together(self._shared.predict_variants, X, self.models)
            return [as_prediction(each, len(X), fold.schema, fold.y_train) for each in outputs]
        predictions = []
        for model, notes in zip(self.models, self.notes, strict=True):
            with warnings_into(notes):
                predictions.append(predict(model, X, fold.schema, fold.y_train))
        return predictions

    def describe(self) -> list[dict[str, Any]]:
        if (fold := self._all_fitted_on) is None:
            return [{} for _ in self.models]
        return describe_models(self.models, fold.X_train, fold.y_train, fold.schema)

    def together(self, work: Any, *arguments: Any) -> Any:
        """Do work that serves every variant."""
        warned: list[str] = []
        with warnings_into(warned):
            output = work(*arguments)
        if warned and len(self.models) > 1:
            raise WarnedTogether
        self.notes[0] += warned
        return output


def fit_alone(model: Any, X: Array, y: Array, schema: Schema, notes: list[str]) -> Any:
    """The fitted model, or a stand-in if it refuses rows of a single class."""
    try:
        model.fit(X, y)
    except ValueError as error:
        if isinstance(error, InputError) or not _is_one_class(y, schema):
            raise
        notes.append("A split had one class to train on, so it predicts that class.")
        return _OnlyClass(y[:1])
    return model


def _is_one_class(y: Array, schema: Schema) -> bool:
    return bool(schema.classes) and np.ptp(y) == 0
