"""The checks of a model."""

import json

import numpy as np

from mlcore.components.protocols import DescribesItself
from mlcore.dataset import Dataset
from mlcore.engine.model_calls import as_values, predict
from mlcore.testing.estimators import Apply, EstimatorChecks, scikit_learn
from mlcore.testing.samples import respelled
from mlcore.testing.shortcuts import ShortcutChecks, fitted
from mlcore.testing.trial import Checks, Trial, require


def checks(shortcuts: ShortcutChecks) -> Checks:
    return {
        **EstimatorChecks(_fit).by_name(),
        "missing_class": _missing_class,
        "text_labels": _text_labels,
        "description": _description,
        "class_scores": _class_scores,
        **shortcuts.by_name(),
        "scikit_learn": scikit_learn,
    }


def _fit(trial: Trial, data: Dataset) -> Apply:
    model = fitted(trial, data)
    return lambda X: as_values(model.predict(X), len(X), data.schema)


def _missing_class(trial: Trial, data: Dataset) -> None:
    if len(data.schema.classes) > 2:
        predicted = _fit(trial, data.take(data.y != 0))(data.X)
        require(
            (predicted != 0).all(),
            "it predicted a class that its training rows lacked; a fold may lack some, so map "
            "positions back through np.unique(y)",
        )


def _class_scores(trial: Trial, data: Dataset) -> None:
    model = fitted(trial, data)
    if data.schema.classes and hasattr(model, "predict_proba"):
        scores = predict(model, data.X, data.schema, data.y).class_scores
        require(
            scores is not None and scores.min() >= 0 and np.allclose(scores.sum(axis=1), 1, 1e-4),
            "predict_proba must give a column for each class in y, and rows that sum to 1",
        )


def _text_labels(trial: Trial, data: Dataset) -> None:
    if data.schema.classes:
        data = respelled(data)
        model = trial.build(data)
        model.fit(data.X, data.labels(data.y).astype(str))
        require(
            np.array_equal(np.ravel(model.predict(data.X)), data.labels(_fit(trial, data)(data.X))),
            "fitted on text labels such as '01' and '1', it does not predict them as spelled",
        )


def _description(trial: Trial, data: Dataset) -> None:
    model = fitted(trial, data)
    if isinstance(model, DescribesItself):
        described = json.loads(json.dumps(model.describe(), default=lambda value: value.tolist()))
        require(
            isinstance(described, dict) and isinstance(described.get("text", []), list),
            "describe() must return a dict, whose 'text' is a list of lines",
        )
