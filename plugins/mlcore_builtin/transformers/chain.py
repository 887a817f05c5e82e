from collections.abc import Sequence
from dataclasses import replace
from functools import reduce
from typing import Any, Self

import numpy as np
from sklearn.base import BaseEstimator, OneToOneFeatureMixin, TransformerMixin, clone
from sklearn.utils.validation import check_is_fitted

import mlcore
from mlcore_builtin.transformers.identity import Identity


class Chain(TransformerMixin, BaseEstimator):
    """Apply copies of `steps` in order, each fitted on the output of the one before.

    Given their `step_configs`, a run builds each step anew for the columns that reach it.
    """

    def __init__(self, steps: Sequence[Any], step_configs: Sequence[Any] = ()) -> None:
        self.steps = steps
        self.step_configs = step_configs

    @property
    def stateless(self) -> bool:
        return all(map(mlcore.is_stateless, self.steps))

    @property
    def n_features_in_(self) -> int:
        return int(self.steps_[0].n_features_in_)

    def fit(self, X: Any, y: Any = None) -> Self:
        steps = [clone(step, safe=False) for step in self.steps]
        widths = []
        for step in steps:
            step.fit(X, y)
            X = step.transform(X)
            widths.append(np.shape(X)[1])
        self.steps_, self.widths_ = steps, widths
        return self

    def transform(self, X: Any) -> Any:
        check_is_fitted(self)
        return reduce(lambda rows, step: step.transform(rows), self.steps_, X)

    def get_feature_names_out(self, input_features: Any = None) -> mlcore.Array:
        check_is_fitted(self)
        names = input_features
        for step, width in zip(self.steps_, self.widths_, strict=True):
            has_names = hasattr(step, "get_feature_names_out")
            names = (
                step.get_feature_names_out(names) if has_names else [f"x{i}" for i in range(width)]
            )
        return np.array(names, dtype=object)


def schema_after(step: Any, schema: mlcore.Schema) -> mlcore.Schema:
    """What is known of an unfitted step's output; no columns, where only fitting can tell."""
    if isinstance(step, Identity):
        return schema
    changed = replace(schema, image_scale=None, categories={})
    if isinstance(step, OneToOneFeatureMixin) or getattr(step, "keeps_image_shape", False):
        return changed
    columns: tuple[str, ...] = ()
    if mlcore.is_stateless(step) and schema.columns:
        probe = Chain([step]).fit(np.ones((1, len(schema.columns))))
        columns = tuple(probe.get_feature_names_out(schema.columns))
    return replace(changed, columns=columns, origins=(), image_shape=None)
