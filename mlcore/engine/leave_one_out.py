"""Leave-one-out through a model's shortcut, where that is exact."""

from collections.abc import Sequence

from mlcore.components.protocols import LeavesOneOut, LeavesOneOutVariants
from mlcore.engine.fitting import Variants
from mlcore.engine.folds import Folds
from mlcore.engine.model_calls import as_prediction
from mlcore.engine.outputs import ModelOutput
from mlcore.engine.warning_notes import warnings_into
from mlcore.storage.records import Section


def leave_one_out(
    folds: Folds, configs: Sequence[Section], describe: bool
) -> list[ModelOutput] | None:
    """None when the plain loop must run."""
    if folds.whole is None:
        return None
    (X, schema), y = folds.whole, folds.splitting.data.y
    variants = Variants.build(folds.plan.context, schema, configs)
    first, answers = variants.models[0], None
    if len(configs) > 1 and isinstance(first, LeavesOneOutVariants):
        answers = variants.together(first.leave_one_out_variants, X, y, variants.models)
    elif isinstance(first, LeavesOneOut):
        answers = []
        for model, notes in zip(variants.models, variants.notes, strict=True):
            with warnings_into(notes):
                answers.append(model.leave_one_out(X, y))
    if answers is None or any(answer is None for answer in answers):
        return None
    outputs = [
        ModelOutput([as_prediction(answer, len(y), schema, y)], notes=notes)
        for answer, notes in zip(answers, variants.notes, strict=True)
    ]
    if describe:
        # What was learned is the first fold's, as in the plain loop.
        variants.fit(folds[0])
        for output, learned in zip(outputs, variants.describe(), strict=True):
            output.learned = learned
    return outputs
