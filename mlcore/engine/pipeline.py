"""A run's features and model, fitted together for use on other rows."""

from dataclasses import dataclass, field

import numpy as np

from mlcore.components.protocols import Model
from mlcore.components.registry import Registry
from mlcore.dataset import Array, Dataset
from mlcore.engine.features import FeaturePlan, FittedFeatures
from mlcore.engine.fitting import fit_alone
from mlcore.engine.model_calls import predict
from mlcore.engine.output_rule import OutputRule, apply_rule, fitted_target
from mlcore.scoring.prediction import Prediction
from mlcore.storage.records import Config


@dataclass(frozen=True, eq=False)
class FittedPipeline(FittedFeatures):
    model: Model
    ranges: Array | None = None
    """Shape (2, columns): each input's least and greatest training value."""
    rule: OutputRule = field(default_factory=lambda: OutputRule())

    def predict(self, X: Array) -> Prediction:
        """Its values are positions in `schema.classes`, or numbers."""
        output = predict(self.model, self.transform(X), self.schema)
        return apply_rule(self.rule, output, self.schema)


def fit_pipeline(
    config: Config, data: Dataset, registry: Registry, rule: OutputRule, expect_gaps: bool
) -> FittedPipeline:
    """Fit a run's features and model on all of `data`."""
    plan = FeaturePlan.of(config, data, registry, expect_gaps)
    y = fitted_target(data.y, config["log_target"])
    steps, X, schema = plan.fit(data.X, y)
    model = plan.context.with_schema(schema).build("model", config["model"])
    model = fit_alone(model, X, y, schema, notes=[])
    ranges = np.array([np.fmin.reduce(data.X), np.fmax.reduce(data.X)], float)
    return FittedPipeline(**vars(steps), model=model, ranges=ranges, rule=rule)
