"""Run a batch of jobs that share one pass of the model. A failure stays with its own job."""

import time
from collections.abc import Sequence
from dataclasses import replace

from mlcore.dataset import Dataset
from mlcore.engine.fold_cache import FoldCache
from mlcore.engine.folds import Folds
from mlcore.engine.outcome import Outcome, failure, now
from mlcore.engine.outputs import ModelOutput
from mlcore.engine.pipeline import fit_pipeline
from mlcore.engine.predicting import predict_splits
from mlcore.engine.scoring import describe_data, record_scores
from mlcore.engine.tuning import choose, predict_tuned
from mlcore.engine.warning_notes import warnings_into
from mlcore.errors import InputError
from mlcore.storage.result import Result

MOST_CLASSES = 2000
"""The confusion matrix is stored whole, and grows with the square of this."""


def run_batch(jobs: Sequence[Result], cache: FoldCache) -> list[Outcome]:
    """Finish each job: a `Result` that so far holds only its identity and config."""
    started, clock = now(), time.perf_counter()
    jobs = [replace(job, started=started) for job in jobs]
    warned: list[str] = []
    try:
        with warnings_into(warned):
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
    refuse_too_many_classes(cache.data)
    config = jobs[0].config
    folds = cache.folds(config)
    if config["tune"]:
        predictions = [predict_tuned(config, folds.splitting, cache.registry)] * len(jobs)
    else:
        predictions = predict_splits(folds, [job.config["model"] for job in jobs])
    return [_finish(job, p, folds, cache) for job, p in zip(jobs, predictions, strict=True)]


def _finish(job: Result, predicted: ModelOutput, folds: Folds, cache: FoldCache) -> Outcome:
    splitting, plan = folds.splitting, folds.plan
    asked = job.config["features"]["name"]
    result = replace(
        job,
        config={**job.config, "features": plan.features},
        features={"chosen_by": None if asked == plan.features["name"] else asked},
        data=describe_data(cache.data),
        notes=[],
    )
    record_scores(result, folds, predicted)
    result.notes = [
        *job.notes,
        *cache.data.notes,
        *splitting.notes,
        *plan.context.notes,
        *predicted.notes,
        *result.notes,
        *folds.check(result),
    ]
    if not job.config["save"]:
        return Outcome(result)
    data, config = splitting.data, result.config
    if config["tune"]:
        _, config = choose(config, data, cache.registry)
    # A table that is complete today may have gaps when the saved model meets new rows.
    with warnings_into(result.notes):
        pipeline = fit_pipeline(
            config, data, cache.registry, expect_gaps=not data.schema.image_shape
        )
    return Outcome(result, pipeline)


def refuse_too_many_classes(data: Dataset) -> None:
    schema = data.schema
    if len(schema.classes) > MOST_CLASSES:
        raise InputError(
            f"{schema.target} has {len(schema.classes):,} different labels; the limit is "
            f"{MOST_CLASSES:,}. Choose another target, or task=regression if these are numbers."
        )
