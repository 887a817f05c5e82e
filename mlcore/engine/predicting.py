"""Predict every split, through a model's shortcuts where they are exact, else by the plain loop."""

from collections.abc import Sequence

from mlcore.engine.fitting import Variants, WarnedTogether
from mlcore.engine.folds import Folds
from mlcore.engine.leave_one_out import leave_one_out
from mlcore.engine.outputs import ModelOutput
from mlcore.storage.records import Section
from mlcore.system.terminal import progress


def predict_splits(
    folds: Folds, configs: Sequence[Section], describe: bool = True
) -> list[ModelOutput]:
    """One output for each model config; the configs differ only in `one_pass` parameters."""
    evaluation = folds.splitting.evaluation
    try:
        if evaluation.is_leave_one_out and (at_once := leave_one_out(folds, configs, describe)):
            return at_once
        totals = [ModelOutput() for _ in configs]
        for index in progress(range(len(evaluation.splits)), "Splits"):
            parts = predict_fold(folds, index, configs, describe and index == 0)
            for total, part in zip(totals, parts, strict=True):
                total.extend(part)
    except WarnedTogether:
        half = len(configs) // 2
        halves = configs[:half], configs[half:]
        return [output for some in halves for output in predict_splits(folds, some, describe)]
    return totals


def predict_fold(
    folds: Folds, index: int, configs: Sequence[Section], describe: bool
) -> list[ModelOutput]:
    fold = folds[index]
    variants = Variants.build(folds.plan.context, fold.schema, configs)
    variants.fit(fold)
    predictions = variants.predict(fold.X_test, fold)
    learned = variants.describe() if describe else [{} for _ in configs]
    return [
        ModelOutput([prediction], own, notes)
        for prediction, own, notes in zip(predictions, learned, variants.notes, strict=True)
    ]
