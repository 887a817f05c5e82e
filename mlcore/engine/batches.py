"""Run a batch of jobs that share one pass of the model. A failure stays with its own job."""

import time
import warnings
from collections.abc import Sequence
from dataclasses import replace

from mlcore.checks import check_score
from mlcore.dataset import Dataset
from mlcore.engine.folds import Folds
from mlcore.engine.outcome import Outcome, failure, now
from mlcore.engine.predicting import Predicted, predict_splits
from mlcore.engine.scoring import describe_data, record_scores
from mlcore.engine.tuning import choose, predict_tuned
from mlcore.engine.workbench import Workbench
from mlcore.errors import InputError
from mlcore.pipeline import fit_pipeline
from mlcore.result import Result

MOST_CLASSES = 2000
"""The confusion matrix is stored whole, and grows with the square of this."""


def run_batch(jobs: Sequence[Result], bench: Workbench) -> list[Outcome]:
    """Finish each job: a `Result` that so far holds only its identity and config."""
    started, clock = now(), time.perf_counter()
    jobs = [replace(job, started=started) for job in jobs]
    try:
        with warnings.catch_warnings(record=True) as caught:
            warnings.simplefilter("always")
            for category in (DeprecationWarning, PendingDeprecationWarning, ResourceWarning):
                warnings.simplefilter("ignore", category)
            outcomes = _run_together(jobs, bench)
    except (Exception, SystemExit) as error:
        if len(jobs) == 1:
            return [failure(jobs[0], error)]
        # Halving finds the failing jobs while the others still share most of their work.
        half = len(jobs) // 2
        return run_batch(jobs[:half], bench) + run_batch(jobs[half:], bench)
    warned = [f"{w.category.__name__}: {' '.join(str(w.message).split())}" for w in caught]
    for outcome in outcomes:
        outcome.result.notes = list(dict.fromkeys(outcome.result.notes + warned))
        outcome.result.seconds = round((time.perf_counter() - clock) / len(jobs), 6)
    return outcomes


def _run_together(jobs: Sequence[Result], bench: Workbench) -> list[Outcome]:
    refuse_too_many_classes(bench.data)
    config = jobs[0].config
    folds = bench.folds(config)
    if config["tune"]:
        predictions = [predict_tuned(config, folds.splitting, bench.registry)] * len(jobs)
    else:
        predictions = predict_splits(folds, [job.config["model"] for job in jobs])
    return [_finish(job, p, folds, bench) for job, p in zip(jobs, predictions, strict=True)]


def _finish(job: Result, predicted: Predicted, folds: Folds, bench: Workbench) -> Outcome:
    splitting, preparation = folds.splitting, folds.preparation
    asked = job.config["features"]["name"]
    result = replace(
        job,
        config={**job.config, "features": preparation.features},
        features={"chosen_by": None if asked == preparation.features["name"] else asked},
        data=describe_data(bench.data),
    )
    record_scores(result, folds, predicted)
    result.notes = [
        *bench.data.notes,
        *splitting.notes,
        *preparation.context.notes,
        *predicted.notes,
        *folds.check_notes,
        *check_score(splitting.data, splitting.evaluation, result),
    ]
    if not job.config["save"]:
        return Outcome(result)
    data, config = splitting.data, result.config
    if config["tune"]:
        _, config = choose(config, data, bench.registry)
    # A table that is complete today may have gaps when the saved model meets new rows.
    pipeline = fit_pipeline(config, data, bench.registry, expect_gaps=not data.schema.image_shape)
    return Outcome(result, pipeline)


def refuse_too_many_classes(data: Dataset) -> None:
    schema = data.schema
    if len(schema.classes) > MOST_CLASSES:
        raise InputError(
            f"{schema.target} has {len(schema.classes):,} different labels; the limit is "
            f"{MOST_CLASSES:,}. Choose another target, or task=regression if these are numbers."
        )
