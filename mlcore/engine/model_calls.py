"""Ask a fitted model for its predictions and its description, and check what it returns."""

from typing import Any

import numpy as np

from mlcore.components.protocols import DescribesItself, PredictsWithScores
from mlcore.dataset import Array, Schema
from mlcore.scoring.prediction import Prediction
from mlcore.storage.result import plain_json


def predict(model: Any, X: Array, schema: Schema, y_train: Array | None = None) -> Prediction:
    """With class scores if the model has any. `y_train` stands in for a missing `classes_`."""
    if isinstance(model, PredictsWithScores):
        output = model.predict_with_scores(X)
    elif schema.classes and hasattr(model, "predict_proba"):
        output = Prediction(model.predict(X), model.predict_proba(X))
    elif schema.classes and hasattr(model, "decision_function"):
        output = Prediction(model.predict(X), model.decision_function(X), are_probabilities=False)
    else:
        output = Prediction(model.predict(X))
    return as_prediction(output, len(X), schema, getattr(model, "classes_", y_train))


def as_prediction(output: Any, rows: int, schema: Schema, y_train: Array | None) -> Prediction:
    """Check a model's or a shortcut's output, so that nonsense is never scored."""
    given = output if isinstance(output, Prediction) else Prediction(output)
    values = as_values(given.values, rows, schema)
    if given.class_scores is None or not schema.classes:
        return Prediction(values)
    count = len(schema.classes)
    trained = np.arange(count) if y_train is None else np.unique(y_train).astype(np.intp)
    scores = np.asarray(given.class_scores, np.float64)
    if scores.shape == (rows,) and len(trained) == 2:
        scores = np.column_stack([1 - scores if given.are_probabilities else -scores, scores])
    # A few estimators score pairs of classes, or give NaN where they know nothing.
    if scores.shape != (rows, len(trained)) or np.isnan(scores).any():
        return Prediction(values)
    if len(trained) < count:
        aligned = np.full((rows, count), 0.0 if given.are_probabilities else -np.inf)
        aligned[:, trained] = scores
        scores = aligned
    return Prediction(values, scores, given.are_probabilities)


def as_values(output: Any, rows: int, schema: Schema) -> Array:
    predicted = np.asarray(output)
    if predicted.shape not in ((rows,), (rows, 1)):
        raise ValueError(f"the model predicted shape {predicted.shape} for {rows} rows")
    predicted = predicted.reshape(rows)
    if predicted.dtype.kind not in "biuf" or not np.isfinite(predicted).all():
        raise ValueError("the model predicted something other than finite numbers")
    if schema.task == "regression":
        return predicted.astype(np.float64)
    codes = predicted.astype(np.intp)
    if ((codes != predicted) | (codes < 0) | (codes >= len(schema.classes))).any():
        raise ValueError(
            "the model predicted a value that is not among the classes it was given; "
            "is it a regressor?"
        )
    return codes


def describe(model: Any) -> dict[str, Any]:
    return plain_json(model.describe()) if isinstance(model, DescribesItself) else {}
