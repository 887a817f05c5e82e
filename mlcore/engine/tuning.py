"""Nested tuning: each split chooses its parameters from its own training rows."""

from dataclasses import replace
from typing import Any

import numpy as np

from mlcore.components.registry import Registry
from mlcore.config.tuning import candidates
from mlcore.dataset import Dataset
from mlcore.engine.features import FeaturePlan
from mlcore.engine.fold_cache import FoldCache
from mlcore.engine.folds import Folds, Splitting
from mlcore.engine.outputs import ModelOutput
from mlcore.engine.predicting import predict_fold, predict_splits
from mlcore.engine.sharing import in_sharing_order, shared_work
from mlcore.errors import InputError
from mlcore.scoring import metrics
from mlcore.storage.records import Config
from mlcore.system.terminal import progress


def predict_tuned(config: Config, splitting: Splitting, registry: Registry) -> ModelOutput:
    total = ModelOutput()
    splits = splitting.evaluation.splits
    for index in progress(range(len(splits)), "Tuning"):
        values, best = choose(config, splitting.data.take(splits[index].train), registry)
        folds = Folds(splitting, FeaturePlan.of(best, splitting.data, registry))
        (part,) = predict_fold(folds, index, [best["model"]], describe=index == 0)
        total.extend(replace(part, tuned=[values], notes=folds.plan.context.notes + part.notes))
    return total


def choose(config: Config, training: Dataset, registry: Registry) -> tuple[dict[str, Any], Config]:
    """The grid's values that score best inside `training`, and the config with them filled in.

    Of equally good candidates, the first listed wins.
    """
    options = candidates(config, registry)
    inner: list[Config] = [
        {**option, "evaluator": (config["tune"] or {})["evaluator"]} for _, option in options
    ]
    groups = in_sharing_order(range(len(inner)), lambda i: shared_work(inner[i], registry))
    without_parts = replace(training, is_test=np.zeros(len(training), bool))
    cache = FoldCache(without_parts, registry, reused=len(groups) > 1)
    scores = np.empty(len(options))
    try:
        cache.splitting(inner[0])
    except InputError as error:
        raise InputError(
            f"tune.evaluator={inner[0]['evaluator']['name']} cannot split the {len(training):,} "
            f"training rows; its parameters are set as tune.evaluator.NAME. {error}"
        ) from None
    for group in groups:
        folds = cache.folds(inner[group[0]])
        actual = training.y[folds.splitting.scored[0]]
        predictions = predict_splits(folds, [inner[i]["model"] for i in group], describe=False)
        scores[group] = [
            metrics.merit(
                actual, predicted.pooled(folds.splitting.evaluation).values, training.schema
            )
            for predicted in predictions
        ]
    return options[int(scores.argmax())]
