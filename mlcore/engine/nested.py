"""Predict every split with what that split chose from its own training rows."""

from mlcore.engine.choosing import Chooser
from mlcore.engine.features import FeaturePlan
from mlcore.engine.folds import Folds
from mlcore.engine.outputs import ModelOutput
from mlcore.engine.predicting import predict_fold
from mlcore.system.progress import progress


def predict_nested(chooser: Chooser) -> ModelOutput:
    total, splitting = ModelOutput(), chooser.splitting
    indices = range(len(splitting.evaluation.splits))
    for index in progress(indices, "Choosing", quicker=splitting.quicker_choice):
        choice = chooser.for_split(index)
        plan = FeaturePlan.of(choice.config, splitting.data, chooser.registry)
        folds = Folds(splitting, plan, choice.config["log_target"])
        (part,) = predict_fold(folds, index, [choice.config["model"]], describe=index == 0)
        part.notes += plan.context.notes
        part.tuned = [choice.values] if choice.values else []
        total.extend(part)
    return total
