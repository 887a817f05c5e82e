"""Predict every split, through a model's shortcuts where they are exact, else by the plain loop."""

from collections.abc import Sequence
from functools import partial

from mlcore.engine.fitting import Variants, WarnedTogether
from mlcore.engine.folds import Folds
from mlcore.engine.leave_one_out import leave_one_out
from mlcore.engine.outputs import ModelOutput
from mlcore.engine.threads import each_fold
from mlcore.scoring.prediction import Prediction, keeps_class_scores
from mlcore.storage.records import Section
from mlcore.system.progress import progress

_SLICE_SCORES = 5_000_000


def predict_splits(
    folds: Folds, configs: Sequence[Section], describe: bool = True
) -> list[ModelOutput]:
    """One output for each model config; the configs differ only in `one_pass` parameters."""
    evaluation = folds.splitting.evaluation
    plain_loop = partial(_predict_each, folds, configs, describe)
    try:
        at_once = evaluation.is_leave_one_out and leave_one_out(
            folds, configs, describe, plain_loop
        )
        return at_once or plain_loop(range(len(evaluation.splits)))
    except WarnedTogether:
        half = len(configs) // 2
        halves = configs[:half], configs[half:]
        return [output for some in halves for output in predict_splits(folds, some, describe)]


def _predict_each(
    folds: Folds, configs: Sequence[Section], describe: bool, splits: Sequence[int]
) -> list[ModelOutput]:
    def predict(index: int) -> list[ModelOutput]:
        return predict_fold(folds, index, configs, describe and index == 0)

    totals = [ModelOutput() for _ in configs]
    by_fold = each_fold(predict, splits, folds.most_threads(configs[0]))
    for parts in progress(by_fold, "Splits", len(splits), folds.splitting.quicker_choice):
        for total, part in zip(totals, parts, strict=True):
            total.extend(part)
    return totals


def predict_fold(
    folds: Folds, index: int, configs: Sequence[Section], describe: bool
) -> list[ModelOutput]:
    fold = folds[index]
    variants = Variants.build(folds.plan.context, fold.schema, configs)
    variants.fit(fold)
    classes = len(fold.schema.classes)
    if keeps_class_scores(len(folds.y), classes):
        predictions = variants.predict(fold.X_test, fold)
    else:
        # In slices, so that the class scores, which are dropped, never exist all at once.
        rows = max(_SLICE_SCORES // (classes * len(configs)), 1)
        slices = (fold.X_test[start : start + rows] for start in range(0, len(fold.X_test), rows))
        labels = [[Prediction(each.values) for each in variants.predict(X, fold)] for X in slices]
        predictions = list(map(Prediction.join, zip(*labels, strict=True)))
    learned = variants.describe() if describe else [{} for _ in configs]
    return [
        ModelOutput([prediction], own, notes, features_learned=folds.learned)
        for prediction, own, notes in zip(predictions, learned, variants.notes, strict=True)
    ]
