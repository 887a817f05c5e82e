"""Predict new rows with a saved model."""

import os
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd

from mlcore.components.discovery import load_plugins
from mlcore.components.registry import Registry
from mlcore.dataset import Array, Schema
from mlcore.engine.pipeline import FittedPipeline
from mlcore.errors import InputError, listing
from mlcore.labels import as_number
from mlcore.parameters.spelling import shell_words
from mlcore.saving.extrapolation import range_notes
from mlcore.saving.intervals import prediction_interval
from mlcore.saving.model_files import FOLDER, load_model
from mlcore.scoring.prediction import Prediction
from mlcore.storage.result import Result
from mlcore.storage.store import RunStore
from mlcore.system.terminal import tell
from mlcore.tables.options import FileOptions
from mlcore.tables.unlabelled import read_new_rows

# Encoding widens the rows, so they go through the model a block at a time.
_BLOCK_ROWS = 20_000
_READERS: dict[str, Callable[[str], Any]] = {
    "int": int,
    "float": float,
    "bool": lambda text: {"true": True, "false": False}[text.casefold()],
}


@dataclass(frozen=True)
class Wanted:
    """What to give beside each predicted value."""

    proba: bool = False
    keep: Sequence[str] = ()
    interval: float | None = None


def predict(
    run: Result | str | os.PathLike[str],
    data: Any = None,
    *,
    values: Sequence[Any] | None = None,
    proba: bool = False,
    keep: Sequence[str] | str = (),
    interval: float | None = None,
    runs_dir: str | os.PathLike[str] = "runs",
    **reading: Any,
) -> Any:
    """Apply the model of a run made with `save=true`: an array with a label or number a row.

    `run` is a `Result`, an id, a name or a run's folder. `data` is a file or a DataFrame, whose
    columns are matched by name, or an array, whose columns are matched by position; `values` is
    one row in its place. `reading` overrides how a file is read, with the fields of `FileOptions`.

    With `proba`, `keep` or `interval` the answer is a DataFrame: the kept columns, `predicted`,
    then `p_LABEL` for each class, or `low` and `high`.
    """
    if (data is None) == (values is None):
        raise InputError("Give the rows to predict as data, or one row as values=.")
    result = run if isinstance(run, Result) else RunStore.at(runs_dir).find_run(run)
    pipeline = saved_pipeline(result, load_plugins().registry)
    wanted = Wanted(proba, [keep] if isinstance(keep, str) else list(keep), interval)
    rows = data if values is None else one_row(values, pipeline.schema)
    columns = predict_columns(pipeline, rows, FileOptions(**reading), wanted, result)
    return as_answer(columns, pipeline.schema, wanted, rows)


def saved_pipeline(result: Result, registry: Registry) -> FittedPipeline:
    if result.dir is None or not (result.dir / FOLDER).is_dir():
        again = shell_words(["mlcore", "rerun", result.id, "save=true"])
        raise InputError(f"Run {result.id} has no saved model. To save one: {again}")
    return load_model(result.dir / FOLDER, registry)


def one_row(values: Sequence[Any], schema: Schema) -> pd.DataFrame:
    if len(values) != len(schema.columns):
        raise InputError(
            f"values= has {len(values):,} values, but the model takes {len(schema.columns):,}, in "
            f"this order: {listing(schema.columns, 100)}. Write null for a gap."
        )
    row = dict(zip(schema.columns, values, strict=True))
    for name, value in row.items():
        # A typed 1.250 is a fraction, even if the training file marked thousands with a point.
        is_text = isinstance(value, str) and schema.kind(name) == "number"
        if is_text and (number := as_number(value)) is not None:
            row[name] = number
    return pd.DataFrame([row])


def predict_columns(
    pipeline: FittedPipeline,
    data: Any,
    options: FileOptions,
    wanted: Wanted,
    result: Result | None = None,
) -> dict[str, Array]:
    """The output by column, with labels as they were spelled. Notes go to standard error."""
    schema = pipeline.schema
    takes_gaps = pipeline.encoder is not None or not schema.image_shape
    rows = read_new_rows(data, schema, options, takes_gaps, wanted.keep, pipeline.ranges)
    far = [] if pipeline.ranges is None else range_notes(rows.X, schema, pipeline.ranges)
    for note in [*rows.notes, *far]:
        tell(note)
    # The cells of a column of text are positions among its texts, which the encoder must be told.
    pipeline = pipeline.with_schema(replace(schema, categories=rows.categories))
    blocks = (rows.X[start : start + _BLOCK_ROWS] for start in range(0, len(rows.X), _BLOCK_ROWS))
    prediction = Prediction.join([pipeline.predict(block) for block in blocks])

    columns = {"predicted": schema.labels(prediction.values)}
    if wanted.proba:
        columns |= _probabilities(prediction, schema)
    if result and wanted.interval is not None:
        ends = prediction_interval(result, prediction.values, wanted.interval)
        columns["low"], columns["high"] = ends
    for name in columns.keys() & rows.kept.keys():
        raise InputError(f"keep: the output has its own column {name}. Rename yours.")
    return {**rows.kept, **columns}


def as_answer(columns: dict[str, Array], schema: Schema, wanted: Wanted, data: Any) -> Any:
    """For Python, where labels come back in the type that the target had."""
    predicted = _typed(columns["predicted"], schema)
    if not (wanted.proba or wanted.keep or wanted.interval):
        return predicted
    has_index = isinstance(data, pd.DataFrame) and len(data) == len(predicted)
    return pd.DataFrame(columns | {"predicted": predicted}, data.index if has_index else None)


def _probabilities(prediction: Prediction, schema: Schema) -> dict[str, Array]:
    if not schema.classes:
        raise InputError("proba=true is for classes. For a target of numbers, use interval=0.9.")
    if prediction.class_scores is None:
        raise InputError("proba=true: this model gives labels alone, with no probabilities.")
    if not prediction.are_probabilities:
        raise InputError(
            "proba=true: this model's class scores are not probabilities. "
            "Run it again with calibrate=sigmoid."
        )
    names = (f"p_{label}" for label in schema.classes)
    return dict(zip(names, prediction.class_scores.T, strict=True))


def _typed(labels: Array, schema: Schema) -> Array:
    if not schema.classes or schema.label_type == "text":
        return labels
    try:
        values = {label: _READERS[schema.label_type](label) for label in schema.classes}
    except (ValueError, KeyError):
        # `positive=` among many classes calls the others by a word.
        return labels
    return np.array([values[label] for label in labels])
