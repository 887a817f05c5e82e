"""What happens to a model's output: a logarithm is undone, scores are calibrated, and a threshold
picks the class.
"""

from dataclasses import replace
from typing import TypedDict

import numpy as np

from mlcore.dataset import Array, Dataset, Schema, describe_target, read_only
from mlcore.engine.calibration import Calibration, calibrated, fit_calibration
from mlcore.errors import InputError
from mlcore.scoring.metrics import Metric
from mlcore.scoring.prediction import Prediction
from mlcore.storage.records import Config

_THRESHOLDS_A_CLASS = 100
# A wild prediction stops at 1e65, since the interval of a squared error takes its fourth power.
_LARGEST_LOGARITHM = 150


class OutputRule(TypedDict, total=False):
    """Plain values, so that a saved model holds it as it is."""

    log_target: bool
    calibration: Calibration
    threshold: float
    """On the positive class's probability."""
    score_threshold: float
    """A chosen one, which is on whatever class scores the model has."""


def check_rule(config: Config, data: Dataset) -> None:
    """Refuse settings that the target cannot take."""
    schema, threshold = data.schema, config["decision_threshold"]
    held = describe_target(schema)
    if threshold is not None and len(schema.classes) != 2:
        fix = " positive=LABEL sets one class against the rest." if schema.classes else ""
        raise InputError(
            f"decision_threshold={threshold} needs two classes, but {schema.target} holds {held}."
            + fix
        )
    if config["calibrate"] and not schema.classes:
        raise InputError(f"calibrate needs classes, but {schema.target} holds {held}.")
    if config["log_target"] and schema.classes:
        raise InputError(f"log_target=true needs numbers, but {schema.target} holds {held}.")
    if config["log_target"] and data.y.min() <= 0:
        raise InputError(
            f"log_target=true needs a target above zero, but {schema.target} is {data.y.min():g} "
            f"in row {data.rows[data.y.argmin()]}."
        )


def fitted_target(y: Array, log_target: bool) -> Array:
    return read_only(np.log(y)) if log_target else y


def is_learned(config: Config) -> bool:
    """Whether the rule must be fitted on predictions for held-out training rows."""
    return config["decision_threshold"] == "auto" or config["calibrate"] is not None


def fixed_rule(config: Config) -> OutputRule:
    """The part that the config gives outright."""
    rule = OutputRule(log_target=config["log_target"])
    if isinstance(threshold := config["decision_threshold"], float):
        rule["threshold"] = threshold
    return rule


def learn_rule(
    config: Config, actual: Array, held_out: Prediction, schema: Schema, metric: Metric
) -> OutputRule:
    """`metric` is what an automatic threshold makes best."""
    rule = fixed_rule(config)
    if method := config["calibrate"]:
        _scores(held_out, f"calibrate={method}")
        rule["calibration"] = fit_calibration(method, actual, held_out)
    if config["decision_threshold"] == "auto":
        scored = apply_rule(rule, held_out, schema)
        rule["score_threshold"] = _best_threshold(actual, scored, schema, metric)
    return rule


def apply_rule(rule: OutputRule, prediction: Prediction, schema: Schema) -> Prediction:
    if rule.get("log_target"):
        return Prediction(np.exp(np.minimum(prediction.values, _LARGEST_LOGARITHM)))
    if "calibration" in rule:
        prediction = calibrated(rule["calibration"], prediction)
    if "threshold" in rule and not prediction.are_probabilities:
        raise InputError(
            f"decision_threshold={rule['threshold']} is a probability, and this model gives only "
            "decision values. Add calibrate=sigmoid, or use decision_threshold=auto."
        )
    threshold = rule.get("threshold", rule.get("score_threshold"))
    return prediction if threshold is None else _cut(prediction, threshold, schema)


def _cut(prediction: Prediction, threshold: float, schema: Schema) -> Prediction:
    positive = _positive(schema)
    is_positive = _scores(prediction, "decision_threshold")[:, positive] >= threshold
    return replace(prediction, values=np.where(is_positive, positive, 1 - positive))


def _best_threshold(actual: Array, held_out: Prediction, schema: Schema, metric: Metric) -> float:
    scores = _scores(held_out, "decision_threshold")[:, _positive(schema)]
    known = np.isfinite(scores)
    distinct = np.unique(scores[known])
    if len(distinct) < 2:
        return 0.5 if held_out.are_probabilities else 0.0
    # Each class's own quantiles, so that the few rows of a rare class get their share of the tries.
    steps = np.linspace(0, 1, _THRESHOLDS_A_CLASS)
    own = (scores[known & (actual == code)] for code in np.unique(actual[known]))
    tried = np.concatenate([np.quantile(each, steps, method="nearest") for each in own])
    above = np.unique(np.searchsorted(distinct, tried).clip(1))
    thresholds = (distinct[above - 1] + distinct[above]) / 2
    merits = np.array([metric.merit(actual, _cut(held_out, t, schema)) for t in thresholds])
    best = thresholds[merits == merits.max()]
    return float(best[len(best) // 2])


def _positive(schema: Schema) -> int:
    return schema.classes.index(schema.positive_class or schema.classes[-1])


def _scores(prediction: Prediction, option: str) -> Array:
    if prediction.class_scores is None:
        raise InputError(
            f"{option} needs class scores, and this model gives only labels. Choose a model that "
            "has predict_proba or decision_function."
        )
    return prediction.class_scores
