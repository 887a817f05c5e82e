"""Run a batch of jobs that share one pass of the model. A failure stays with its own job."""

import json
import time
from collections.abc import Sequence
from dataclasses import replace

from mlcore.dataset import Dataset
from mlcore.engine.choosing import Chooser
from mlcore.engine.fold_cache import FoldCache
from mlcore.engine.folds import Folds
from mlcore.engine.importance import check_importance, measure_importance
from mlcore.engine.nested import predict_nested
from mlcore.engine.outcome import Outcome, failure, now
from mlcore.engine.output_rule import apply_rule, check_rule
from mlcore.engine.outputs import ModelOutput
from mlcore.engine.predicting import predict_splits
from mlcore.engine.scoring import describe_data, record_scores
from mlcore.engine.warning_notes import warnings_into
from mlcore.errors import InputError
from mlcore.storage.result import Result

MOST_CLASSES = 2000
"""The confusion matrix is stored whole, and grows with the square of this."""


def run_batch(jobs: Sequence[Result], cache: FoldCache) -> list[Outcome]:
    """Finish each job: a `Result` that so far holds only its identity and config."""
    started = now()
    jobs = [replace(job, started=started) for job in jobs]
    warned: list[str] = []
    try:
        with warnings_into(warned):
            refuse_too_many_classes(cache.data)
            # The first splitting imports scikit-learn, which is no part of this model's time.
            cache.splitting(jobs[0].config)
            clock = time.perf_counter()
            outcomes = _run_together(jobs, cache)
    except (Exception, SystemExit) as error:
        if len(jobs) == 1:
            return [failure(jobs[0], error)]
        # Halving finds the failing jobs while the others still share most of their work.
        half = len(jobs) // 2
        return run_batch(jobs[:half], cache) + run_batch(jobs[half:], cache)
    for outcome in outcomes:
        outcome.result.notes = list(dict.fromkeys(outcome.result.notes + warned))
        outcome.result.seconds = round((time.perf_counter() - clock) / len(jobs), 6)
    return outcomes


def _run_together(jobs: Sequence[Result], cache: FoldCache) -> list[Outcome]:
    for job in jobs:
        check_rule(job.config, cache.data)
    folds = cache.folds(jobs[0].config)
    choosers = [Chooser(job.config, folds.splitting, cache.registry) for job in jobs]
    for chooser in choosers:
        if chooser.config["importance"]:
            check_importance(chooser)
    if choosers[0].is_nested:
        outputs = list(map(predict_nested, choosers))
    else:
        # Jobs that differ only in what happens to the output, such as a threshold, share a fit.
        models = {json.dumps(job.config["model"]): job.config["model"] for job in jobs}
        by_model = dict(zip(models, predict_splits(folds, list(models.values())), strict=True))
        outputs = [by_model[json.dumps(job.config["model"])] for job in jobs]
    return [_finish(*each, folds, cache) for each in zip(jobs, outputs, choosers, strict=True)]


def _finish(
    job: Result, output: ModelOutput, chooser: Chooser, folds: Folds, cache: FoldCache
) -> Outcome:
    splitting, plan = folds.splitting, folds.plan
    asked = job.config["features"]["name"]
    result = replace(
        job,
        config={**job.config, "features": plan.features},
        features={
            "chosen_by": None if asked == plan.features["name"] else asked,
            "scaled": plan.scaled,
            "learned": output.features_learned,
        },
        data=describe_data(cache.data),
        notes=[],
    )
    if tune := job.config["tune"]:
        result.config["tune"] = {**tune, "evaluator": chooser.inner}
    ruled = [
        apply_rule(chooser.for_split(index).rule, part, splitting.data.schema)
        for index, part in enumerate(output.by_split)
    ]
    record_scores(result, folds, replace(output, by_split=ruled), chooser.metric)
    result.notes = [
        *job.notes,
        *cache.data.notes,
        *splitting.notes,
        *plan.context.notes,
        *output.notes,
        *result.notes,
        *folds.check(result, chooser.metric),
    ]
    with warnings_into(result.notes):
        if job.config["importance"]:
            result.importance = measure_importance(chooser, result.notes)
        return Outcome(result, chooser.pipeline() if job.config["save"] else None)


def refuse_too_many_classes(data: Dataset) -> None:
    schema = data.schema
    if len(schema.classes) > MOST_CLASSES:
        raise InputError(
            f"{schema.target} has {len(schema.classes):,} different labels; the limit is "
            f"{MOST_CLASSES:,}. Choose another target, or task=regression if these are numbers."
        )
