"""Nested tuning: each split chooses its parameters from its own training rows."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

import numpy as np

from mlcore import metrics
from mlcore.config.tuning import candidates
from mlcore.dataset import Dataset
from mlcore.engine.folds import Folds, Splitting
from mlcore.engine.predicting import Predicted, predict_fold, predict_splits
from mlcore.engine.sharing import in_sharing_order, shared_work
from mlcore.engine.workbench import Workbench
from mlcore.errors import InputError
from mlcore.pipeline import Preparation
from mlcore.registry import Registry
from mlcore.terminal import progress


def predict_tuned(config: Mapping[str, Any], splitting: Splitting, registry: Registry) -> Predicted:
    total = Predicted()
    splits = splitting.evaluation.splits
    for index in progress(range(len(splits)), "Tuning"):
        values, best = choose(config, splitting.data.take(splits[index].train), registry)
        folds = Folds(splitting, Preparation.plan(best, splitting.data, registry))
        (part,) = predict_fold(folds, index, [best["model"]])
        total.extend(replace(part, tuned=[values]))
    return total


def choose(
    config: Mapping[str, Any], training: Dataset, registry: Registry
) -> tuple[dict[str, Any], dict[str, Any]]:
    """The grid's values that score best inside `training`, and the config with them filled in.

    Of equally good candidates, the first listed wins.
    """
    options = candidates(config, registry)
    inner = [{**option, "evaluator": config["tune"]["evaluator"]} for _, option in options]
    groups = in_sharing_order(range(len(inner)), lambda i: shared_work(inner[i], registry))
    without_parts = replace(training, is_test=np.zeros(len(training), bool))
    bench = Workbench(without_parts, registry, len(groups))
    scores = np.empty(len(options))
    try:
        bench.splitting(inner[0])
    except InputError as error:
        raise InputError(
            f"tune.evaluator={inner[0]['evaluator']['name']} cannot split the {len(training):,} "
            f"training rows; its parameters are set as tune.evaluator.NAME. {error}"
        ) from None
    for group in groups:
        folds = bench.folds(inner[group[0]])
        actual = training.y[folds.splitting.scored[0]]
        predictions = predict_splits(folds, [inner[i]["model"] for i in group])
        scores[group] = [
            metrics.merit(actual, predicted.pooled(folds), training.schema)
            for predicted in predictions
        ]
    return options[int(scores.argmax())]
