"""Predict new rows with a saved model."""

import os
from pathlib import Path
from typing import Any

import numpy as np

from mlcore.components.discovery import load_plugins
from mlcore.components.registry import Registry
from mlcore.dataset import Array
from mlcore.engine.pipeline import FittedPipeline
from mlcore.errors import InputError
from mlcore.saving.model_files import FOLDER, load_model
from mlcore.storage.result import Result
from mlcore.storage.store import RunStore
from mlcore.system.terminal import tell
from mlcore.tables.options import FileOptions
from mlcore.tables.unlabelled import new_rows

# Encoding widens the rows, so they go through the model a block at a time.
_BLOCK_ROWS = 20_000


def predict(
    run: Result | str | os.PathLike[str],
    data: Any,
    *,
    runs_dir: str | os.PathLike[str] = "runs",
    **reading: Any,
) -> Array:
    """Apply the model of a run made with `save=true`: one label or number for each row.

    `run` is a `Result`, an id or a run's folder. `data` is a file or a DataFrame, whose columns
    are matched by name, or an array, whose columns are matched by position. `reading` overrides
    how a file is read, with the fields of `FileOptions`.
    """
    result = run if isinstance(run, Result) else RunStore.at(runs_dir).find_run(run)
    pipeline = saved_pipeline(result, load_plugins().registry)
    return predict_rows(pipeline, data, FileOptions(**reading))


def saved_pipeline(result: Result, registry: Registry) -> FittedPipeline:
    if result.dir is None or not (Path(result.dir) / FOLDER).is_dir():
        raise InputError(f"Run {result.id} has no saved model. Run it again with save=true.")
    return load_model(result.dir / FOLDER, registry)


def predict_rows(pipeline: FittedPipeline, data: Any, options: FileOptions) -> Array:
    """Labels as they were spelled in training, or numbers. Notes go to standard error."""
    schema = pipeline.schema
    takes_gaps = pipeline.encoder is not None or not schema.image_shape
    X, notes = new_rows(data, schema, options, takes_gaps)
    for note in notes:
        tell(note)
    blocks = (X[start : start + _BLOCK_ROWS] for start in range(0, len(X), _BLOCK_ROWS))
    predicted = np.concatenate([pipeline.predict(block).values for block in blocks])
    return schema.labels(predicted)
