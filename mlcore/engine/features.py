"""Encoding and the feature step, fitted in that order on the rows they are given and no others."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from mlcore.components.context import Context
from mlcore.components.protocols import is_stateless, reads_categories
from mlcore.components.registry import Registry
from mlcore.dataset import Array, Dataset, Schema, default_columns, read_only
from mlcore.storage.records import Config, Section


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
class FeaturePlan:
    """How to turn a dataset's rows into a model's input; `of` decides it from a config."""

    context: Context
    features: Section
    """The config of the feature step, after any step such as `auto` has chosen another."""
    encodes: bool
    stateless: bool

    @classmethod
    def of(
        cls, config: Config, data: Dataset, registry: Registry, expect_gaps: bool = False
    ) -> "FeaturePlan":
        model = config["model"]
        scale_matters = registry.get("model", model["name"]).traits.needs_scaling(model)
        context = Context(registry, config["seed"], data.schema, scale_matters)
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
            # Fitted on zeros, a step that claims to learn nothing cannot leak even if it errs.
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
