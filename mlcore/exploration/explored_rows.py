"""The rows that are explored: selected, then put through the feature step."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, Self

import numpy as np

from mlcore.components.checks import run_checks
from mlcore.components.context import Context
from mlcore.components.protocols import is_stateless
from mlcore.components.registry import Registry
from mlcore.data.loading import load_dataset, select_rows
from mlcore.dataset import Dataset, Schema
from mlcore.engine.batches import refuse_too_many_classes
from mlcore.engine.features import FeaturePlan, as_matrix
from mlcore.engine.folds import Splitting
from mlcore.errors import InputError
from mlcore.pages.moments import GroupMoments
from mlcore.pages.rows import Images
from mlcore.storage.records import Config


@dataclass(frozen=True, eq=False)
class ExploredRows:
    config: Config
    """dataset, select, features and seed."""
    loaded: Dataset
    unsampled: Dataset
    """The selection as it would be without `take`."""
    selected: Dataset
    data: Dataset
    """The selected rows as the feature step puts them out."""
    checked: list[str]
    """What the checks of a run say of the selected rows and their splits."""

    @classmethod
    def load(cls, config: Config, registry: Registry) -> Self:
        loaded = load_dataset(config, registry)
        selected = unsampled = select_rows(loaded, config, registry)
        refuse_too_many_classes(selected)
        if config["select"]["take"] is not None:
            whole: Config = {**config, "select": {**config["select"], "take": None}}
            unsampled = select_rows(loaded, whole, registry)
        # With no model to serve, a step that chooses for the model leaves the data as it is.
        context = Context(registry, config["seed"], selected.schema, scale_matters=False)
        step, features = context.build_resolved("features", config["features"])
        data = selected
        if not _passes_through(step, selected.schema):
            data = _transform(selected, FeaturePlan(context, features, selected.has_gaps))
        shown = Config(
            dataset=config["dataset"],
            select=config["select"],
            seed=config["seed"],
            features=features,
        )
        return cls(
            shown,
            loaded,
            unsampled,
            selected,
            data.with_notes(context.notes),
            _check(config, selected, registry),
        )

    def position(self, row: int) -> int:
        """Where a row of the dataset lies among the selected ones."""
        rows = self.data.rows
        if len(found := np.flatnonzero(rows == row)):
            return int(found[0])
        hint = f" Row {row} of the selection is {rows[row]}." if row < len(rows) else ""
        raise InputError(
            f"rows: row {row} is not among the selected rows, which lie from {rows.min()} to "
            f"{rows.max()}. Rows count from 0 in the whole dataset.{hint}"
        )

    @cached_property
    def moments(self) -> GroupMoments:
        return GroupMoments(self.data)

    @cached_property
    def images(self) -> Images | None:
        """The features where they are still images, else the pixels that they were made from."""
        return Images.of(self.data) or Images.of(self.selected)


def _check(config: Config, data: Dataset, registry: Registry) -> list[str]:
    try:
        splitting = Splitting(config, data, registry)
    except InputError:
        # Data can be looked at that is too small, or too uniform, to be split.
        return run_checks(registry, data=data)
    found = run_checks(registry, data=splitting.data, evaluation=splitting.evaluation)
    return [*splitting.notes, *found]


def _passes_through(step: Any, schema: Schema) -> bool:
    """Whether the step hands back its input; a table then keeps its categories and gaps."""
    if not is_stateless(step):
        return False
    probe = np.random.default_rng(0).random((2, len(schema.columns)))
    step.fit(probe, np.zeros(2, np.intp))
    output = as_matrix(step.transform(probe.view()), 2)
    return np.may_share_memory(output, probe) and output.shape == probe.shape


def _transform(data: Dataset, plan: FeaturePlan) -> Dataset:
    """As in an experiment, the dataset's own test part takes no part in the fit."""
    if data.has_parts:
        training = ~data.is_test
        steps, _, schema = plan.fit(data.X[training], data.y[training])
        X = steps.transform(data.X)
    else:
        _, X, schema = plan.fit(data.X, data.y)
    return replace(data, X=X, schema=replace(schema, image_scale=None))
