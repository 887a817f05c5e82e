"""Leave-one-out through the shortcuts of the steps and the model, where those are exact."""

from collections.abc import Callable, Iterator, Sequence
from typing import Any

import numpy as np

from mlcore.components.left_out import (
    GroupsLeftOutRows,
    LeftOut,
    PredictsLeftOut,
    RescalesColumns,
    depends_on_span_only,
)
from mlcore.components.protocols import LeavesOneOut, LeavesOneOutVariants, is_stateless
from mlcore.dataset import Array, Schema
from mlcore.engine.features import as_matrix
from mlcore.engine.fitting import Variants
from mlcore.engine.folds import Folds
from mlcore.engine.model_calls import as_prediction
from mlcore.engine.outputs import ModelOutput
from mlcore.engine.warning_notes import warnings_into
from mlcore.scoring.prediction import Prediction, keeps_class_scores
from mlcore.storage.records import Section

_LEAST_GROUP = 3
"""A shortcut costs about as much as this many fits."""


def leave_one_out(
    folds: Folds,
    configs: Sequence[Section],
    describe: bool,
    refit: Callable[[Sequence[int]], list[ModelOutput]],
) -> list[ModelOutput] | None:
    """None when no row has a shortcut. `refit` is the plain loop, for the rows that have none."""
    y, context = folds.y, folds.plan.context
    model = Variants.build(context, folds[0].schema, configs[:1]).models[0]
    if not isinstance(model, PredictsLeftOut | LeavesOneOut | LeavesOneOutVariants):
        return None
    # A class that leaves with its only row changes the model's classes.
    is_eligible = np.bincount(y)[y] > 1 if context.schema.classes else np.ones(len(y), bool)
    # What was learned is the first fold's, as in the plain loop.
    is_eligible[0] &= not describe
    keeps_scores = keeps_class_scores(len(y), len(context.schema.classes))
    outputs, answered = [ModelOutput() for _ in configs], [np.arange(0)]
    for left_out, schema in _cases(folds, np.flatnonzero(is_eligible), depends_on_span_only(model)):
        variants = Variants.build(context, schema, configs)
        if (answer := _ask(variants, left_out, schema)) is None:
            continue
        predictions, is_sure = answer
        answered.append(left_out.rows[is_sure])
        for output, prediction, notes in zip(outputs, predictions, variants.notes, strict=True):
            kept = prediction if keeps_scores else Prediction(prediction.values)
            output.extend(ModelOutput([kept[is_sure]], notes=notes))
    rows = np.concatenate(answered)
    if not len(rows):
        return None
    others = np.setdiff1d(np.arange(len(y)), rows)
    totals = refit(others.tolist())
    order = np.argsort(np.concatenate([others, rows]))
    for total, output in zip(totals, outputs, strict=True):
        total.extend(output)
        total.by_split = [Prediction.join(total.by_split)[order]]
    return totals


def _cases(
    folds: Folds, rows: Array, span_only: bool, settled: int = 0
) -> Iterator[tuple[LeftOut, Schema]]:
    """Divide `rows` into groups that can share one fit of the steps; some may be in none.

    The first `settled` steps are known to learn the same without any of these rows.
    """
    if len(rows) < _LEAST_GROUP:
        return
    quicker = folds.splitting.quicker_choice
    if folds.whole:
        yield LeftOut(folds.whole[0], folds.y, rows, quicker=quicker), folds.whole[1]
        return
    steps, inputs, schema = _fit_without(folds, rows[0])
    rescales = bool(steps) and isinstance(steps[-1], RescalesColumns)
    before = steps[:-1] if rescales else steps
    if not all(is_stateless(step) or isinstance(step, GroupsLeftOutRows) for step in before):
        return
    for position, step in enumerate(before):
        if position < settled or is_stateless(step):
            continue
        # Only rescaling is sure to keep the span.
        groups = step.left_out_groups(inputs[position], span_only and step is before[-1])
        if groups is None:
            return
        own = groups[rows]
        for group in np.setdiff1d(own, own[0]):
            yield from _cases(folds, rows[own == group], span_only, position + 1)
        rows = rows[own == own[0]]
    X, shift, scale = inputs[len(before)], None, None
    if rescales:
        shift, scale = steps[-1].left_out_scaling(X)
        rows = rows[~np.isnan(scale).any(axis=1)[rows]]
        is_idle = (scale == 1).all() and not shift.any()
        shift, scale = (None, None) if is_idle else (shift[rows], scale[rows])
    if len(rows) >= _LEAST_GROUP:
        yield LeftOut(X, folds.y, rows, shift, scale, quicker), schema


def _fit_without(folds: Folds, row: int) -> tuple[list[Any], list[Array], Schema]:
    """The fitted steps that change anything, and all rows before and after each of them."""
    X = folds.splitting.data.X
    steps, inputs = [], [X]
    with warnings_into(folds.plan.context.notes):
        fitted, _, schema = folds.plan.fit(np.delete(X, row, axis=0), np.delete(folds.y, row))
        for step in fitted.steps:
            output = as_matrix(step.transform(inputs[-1]), len(X))
            # The same memory in the same layout is the input itself.
            if output.__array_interface__ != inputs[-1].__array_interface__ or not is_stateless(
                step
            ):
                steps.append(step)
                inputs.append(output)
    return steps, inputs, schema


def _ask(
    variants: Variants, left_out: LeftOut, schema: Schema
) -> tuple[list[Prediction], Array] | None:
    """Each variant's checked predictions for the left-out rows, and which rows they are sure of."""
    first, X, y, rows = variants.models[0], left_out.X, left_out.y, left_out.rows
    if isinstance(first, PredictsLeftOut):
        answer = variants.together(first.predict_left_out, left_out, variants.models)
        if answer is None:
            return None
        return [as_prediction(each, len(rows), schema, y) for each in answer[0]], ~answer[1]
    # The simpler protocols know no scaling, and work on all rows however few are asked for.
    if left_out.scale is not None or 2 * len(rows) < len(y):
        return None
    answers = None
    if len(variants.models) > 1 and isinstance(first, LeavesOneOutVariants):
        answers = variants.together(first.leave_one_out_variants, X, y, variants.models)
    elif isinstance(first, LeavesOneOut):
        answers = []
        for model, notes in zip(variants.models, variants.notes, strict=True):
            with warnings_into(notes):
                answers.append(model.leave_one_out(X, y))
    if answers is None or any(answer is None for answer in answers):
        return None
    predictions = [as_prediction(each, len(y), schema, y)[rows] for each in answers]
    return predictions, np.ones(len(rows), bool)
