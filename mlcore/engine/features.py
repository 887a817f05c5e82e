"""Encoding, scaling and the feature step, fitted on the rows they are given and no others."""

import copy
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, Self

import numpy as np

from mlcore.components.context import Context
from mlcore.components.declaration import Traits
from mlcore.components.protocols import is_stateless, reads_categories
from mlcore.components.registry import Registry
from mlcore.dataset import Array, Dataset, Schema, read_only
from mlcore.encoding import TableEncoder
from mlcore.encoding.categories import MANY_CATEGORIES
from mlcore.encoding.steps import Steps, imputes, output_schema, units_of
from mlcore.engine.model_calls import describe
from mlcore.storage.records import Config, Section


@dataclass(frozen=True, eq=False)
class FittedFeatures:
    """The steps before the model."""

    schema: Schema
    """What they take."""
    encoder: Any | None
    features: Any
    """The feature step, or the `Steps` of a chain or of a step with its scaling."""

    @property
    def steps(self) -> list[Any]:
        """Every fitted transformer, in the order applied."""
        after = self.features.steps if isinstance(self.features, Steps) else [self.features]
        return after if self.encoder is None else [self.encoder, *after]

    def transform(self, X: Array) -> Array:
        for step in self.steps:
            X = as_matrix(step.transform(X), len(X))
        return X

    def describe(self) -> dict[str, Any]:
        """What the steps learned, with the `text` of each in turn."""
        parts = [describe(step) for step in self.steps]
        learned = {key: value for part in parts for key, value in part.items()}
        if text := [line for part in parts for line in part.get("text", ())]:
            learned["text"] = text
        return learned

    def with_schema(self, schema: Schema) -> Self:
        """A copy for rows whose codes stand for other texts: those of new rows, or none."""
        readers = {
            name: copy.copy(part)
            for name, part in vars(self).items()
            if isinstance(part, TableEncoder) or _reads_table(part)
        }
        for reader in readers.values():
            reader.schema = schema
        return replace(self, schema=schema, **readers)


@dataclass(frozen=True)
class _Step:
    config: Section
    built: Any
    """Unfitted, and only to be asked about its abilities."""
    is_added: bool = False


@dataclass(frozen=True, eq=False)
class FeaturePlan:
    """How to turn a dataset's rows into a model's input; `of` decides it from a config."""

    context: Context
    features: Section
    """The config of the feature step, after any step such as `auto` has chosen another."""
    has_gaps: bool
    model: Any = None
    """Unfitted, and only to be asked what it can read."""

    @classmethod
    def of(
        cls, config: Config, data: Dataset, registry: Registry, expect_gaps: bool = False
    ) -> "FeaturePlan":
        model = config["model"]
        scale_matters = registry.get("model", model["name"]).traits.needs_scaling(model)
        context = Context(registry, config["seed"], data.schema, scale_matters)
        _, features = context.build_resolved("features", config["features"])
        has_gaps, schema = data.has_gaps or expect_gaps, data.schema
        if not (has_gaps or schema.categories or schema.dates):
            return cls(context, features, has_gaps)
        # Its notes may not hold for the columns that it will really get.
        return cls(context, features, has_gaps, replace(context, notes=[]).build("model", model))

    @cached_property
    def _chosen(self) -> Any:
        return self.context.build("features", self.features)

    @cached_property
    def _encoding(self) -> dict[str, Any] | None:
        """The encoder's arguments, or None where the rows need no encoding."""
        schema, model = self.context.schema, self.model
        is_direct = reads_categories(self._chosen)
        if _reads_table(self._chosen) or (is_direct and _reads_table(model)):
            return None
        if not (is_direct and reads_categories(model)):
            whole_dates = is_direct and getattr(model, "reads_calendar", False)
            options = {
                "whole_dates": bool(whole_dates and schema.dates),
                "fills_gaps": not imputes(self._steps[0].built),
            }
            return options if self.has_gaps or schema.categories or schema.dates else None
        most = getattr(model, "max_categories", None)
        widest = max(map(len, schema.categories.values()), default=0)
        if schema.dates or schema.texts or (most and widest > min(most, MANY_CATEGORIES)):
            return {"keeps_codes": True, "max_categories": most, "whole_dates": True}
        return None

    @cached_property
    def _steps(self) -> list[_Step]:
        """The steps after encoding, with a scaler wherever mixed units meet a need for scale."""
        chosen = [_Step(self.features, self._chosen)]
        if configs := getattr(self._chosen, "step_configs", None):
            chosen = list(map(_Step, configs, self._chosen.steps))
        steps, is_mixed = [], self.context.schema.mixed_units
        for step in chosen:
            scale_matters, mixes = units_of(step.built)
            if is_mixed and (scale_matters or self._traits(step).needs_scaling(step.config)):
                steps += self._scaler()
                is_mixed = False
            steps.append(step)
            if mixes is not None:
                is_mixed = mixes
        if is_mixed and self.context.scale_matters:
            steps += self._scaler()
        return steps

    def _scaler(self) -> list[_Step]:
        for component in self.context.registry.components("features"):
            if component.traits.default_scaler:
                step, config = self.context.build_resolved("features", component.name)
                return [_Step(config, step, is_added=True)]
        return []

    def _traits(self, step: _Step) -> Traits:
        return self.context.registry.get("features", step.config["name"]).traits

    @property
    def encodes(self) -> bool:
        return self._encoding is not None

    @property
    def stateless(self) -> bool:
        return not self.encodes and all(is_stateless(step.built) for step in self._steps)

    @property
    def thread_safe(self) -> bool:
        return all(self._traits(step).thread_safe for step in self._steps)

    @property
    def key(self) -> list[Any]:
        """JSON values that are equal for plans that make the same features of one dataset."""
        return [self.features, self._encoding, self.context.scale_matters]

    @property
    def scaled(self) -> str | None:
        """Where scaling was added: "before pca", "after polynomial"."""
        names = [step.config["name"] for step in self._steps]
        places = [
            f"before {names[i + 1]}" if i + 1 < len(names) else f"after {names[i - 1]}"
            for i, step in enumerate(self._steps)
            if step.is_added
        ]
        return " and ".join(places) or None

    def fit(self, X: Array, y: Array) -> tuple[FittedFeatures, Array, Schema]:
        """Fit on these rows; return the steps, the model's input and that input's schema."""
        encoder, schema = None, self.context.schema
        if self._encoding is not None:
            encoder = TableEncoder(schema, **self._encoding)
            X, schema = read_only(encoder.fit_transform(X, y)), encoder.schema_
        fitted = []
        for planned in self._steps:
            step = self.context.with_schema(schema).build("features", planned.config)
            before, X = X, _fit_transform(step, X, y, is_stateless(planned.built))
            schema = output_schema(step, schema, before, X)
            fitted.append(step)
        features = fitted[0] if len(fitted) == 1 else Steps(fitted)
        return FittedFeatures(self.context.schema, encoder, features), X, schema


def _reads_table(part: object) -> bool:
    """Whether it takes the dataset's cells as they are, and reads them through its `schema`."""
    return getattr(part, "reads_table", False) is True


def _fit_transform(step: Any, X: Array, y: Array, stateless: bool) -> Array:
    if stateless:
        # Fitted on zeros, a step that claims to learn nothing cannot leak even if it errs.
        step.fit(np.zeros_like(X[:2]), np.zeros_like(y[:2]))
    elif hasattr(step, "fit_transform"):
        return as_matrix(step.fit_transform(X, y), len(y))
    else:
        step.fit(X, y)
    return as_matrix(step.transform(X), len(y))


def as_matrix(output: Any, rows: int) -> Array:
    """Check what a feature step returned."""
    matrix = np.asarray(output.toarray() if hasattr(output, "toarray") else output)
    if matrix.ndim != 2 or len(matrix) != rows:
        raise ValueError(f"the feature step turned {rows} rows into shape {matrix.shape}")
    return read_only(matrix)
