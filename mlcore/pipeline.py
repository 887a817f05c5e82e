"""Encoding, features and model, fitted in that order on the rows they are given and no others."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from mlcore.context import Context
from mlcore.dataset import Array, Dataset, Schema, default_columns, read_only
from mlcore.protocols import Model, is_stateless, reads_categories
from mlcore.registry import Registry


@dataclass(frozen=True, eq=False)
class FittedFeatures:
    """The steps before the model."""

    schema: Schema
    """What they take."""
    encoder: Any | None
    features: Any

    def transform(self, X: Array) -> Array:
        encoded = X if self.encoder is None else self.encoder.transform(X)
        return as_matrix(self.features.transform(encoded), len(X))


@dataclass(frozen=True, eq=False)
class FittedPipeline(FittedFeatures):
    model: Model

    def predict(self, X: Array) -> Array:
        """Positions in `schema.classes`, or numbers."""
        return as_predictions(self.model.predict(self.transform(X)), len(X), self.schema)


@dataclass(frozen=True, eq=False)
class Preparation:
    """How to turn a dataset's rows into a model's input; `plan` decides it from a config."""

    context: Context
    features: Mapping[str, Any]
    """The config of the feature step, after any step such as `auto` has chosen another."""
    encodes: bool
    stateless: bool

    @classmethod
    def plan(
        cls, config: Mapping[str, Any], data: Dataset, registry: Registry, expect_gaps: bool = False
    ) -> "Preparation":
        model = config["model"]
        declared = registry.get("model", model["name"]).traits.scale_matters
        asked = model.get("scale_matters")
        context = Context(
            registry, config["seed"], data.schema, declared if asked is None else asked
        )
        step, features = context.build_resolved("features", config["features"])
        encodes = bool(data.schema.categories) or data.has_gaps or expect_gaps
        if encodes and reads_categories(step) and reads_categories(context.build("model", model)):
            encodes = False
        return cls(context, features, encodes, is_stateless(step) and not encodes)

    def fit(self, X: Array, y: Array) -> tuple[FittedFeatures, Array, Schema]:
        """Fit on these rows; return the steps, the model's input and that input's schema."""
        encoder, schema = None, self.context.schema
        if self.encodes:
            from mlcore.encoding import TableEncoder

            encoder = TableEncoder(schema).fit(X)
            X = as_matrix(encoder.transform(X), len(y))
            schema = replace(_output_schema(encoder, schema, X), categories={})
        step = self.context.with_schema(schema).build("features", self.features)
        if is_stateless(step):
            # Fitted on blanks, a step that claims to learn nothing cannot leak even if it errs.
            step.fit(np.zeros_like(X[:2]), np.zeros_like(y[:2]))
            output = step.transform(X)
        elif hasattr(step, "fit_transform"):
            output = step.fit_transform(X, y)
        else:
            step.fit(X, y)
            output = step.transform(X)
        X = as_matrix(output, len(y))
        return (
            FittedFeatures(self.context.schema, encoder, step),
            X,
            _output_schema(step, schema, X),
        )


def fit_pipeline(
    config: Mapping[str, Any], data: Dataset, registry: Registry, expect_gaps: bool = False
) -> FittedPipeline:
    """Fit a run's features and model on all of `data`."""
    preparation = Preparation.plan(config, data, registry, expect_gaps)
    steps, X, schema = preparation.fit(data.X, data.y)
    model = preparation.context.with_schema(schema).build("model", config["model"])
    model.fit(X, data.y)
    return FittedPipeline(steps.schema, steps.encoder, steps.features, model)


def _output_schema(step: Any, schema: Schema, output: Array) -> Schema:
    try:
        names = tuple(map(str, step.get_feature_names_out(np.array(schema.columns, dtype=object))))
    except AttributeError:
        names = default_columns(output.shape[1])
    if names == schema.columns:
        return schema
    return replace(schema, columns=names, categories={}, image_shape=None, image_scale=None)


def as_matrix(output: Any, rows: int) -> Array:
    """Check what a feature step returned."""
    matrix = np.asarray(output.toarray() if hasattr(output, "toarray") else output)
    if matrix.ndim != 2 or len(matrix) != rows:
        raise ValueError(f"the feature step turned {rows} rows into shape {matrix.shape}")
    return read_only(matrix)


def as_predictions(output: Any, rows: int, schema: Schema) -> Array:
    """Check what a model returned, so that nonsense is never scored."""
    predicted = np.asarray(output)
    if predicted.shape not in ((rows,), (rows, 1)):
        raise ValueError(f"the model predicted shape {predicted.shape} for {rows} rows")
    predicted = predicted.reshape(rows)
    if predicted.dtype.kind not in "biuf" or not np.isfinite(predicted).all():
        raise ValueError("the model predicted something other than finite numbers")
    if schema.task == "regression":
        return predicted.astype(np.float64)
    codes = predicted.astype(np.intp)
    if ((codes != predicted) | (codes < 0) | (codes >= len(schema.classes))).any():
        raise ValueError(
            "the model predicted a value that is not among the classes it was given; "
            "is it a regressor?"
        )
    return codes
