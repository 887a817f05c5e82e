"""What a report needs beyond the stored files: the run's data, and its model fitted again."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import cached_property
from typing import TypeVar

import numpy as np

from mlcore.components.registry import Registry
from mlcore.config.keys import assign
from mlcore.config.trust import require_trusted_config
from mlcore.data.in_memory import IN_MEMORY
from mlcore.data.loading import DataLoader
from mlcore.dataset import Array, Dataset
from mlcore.engine.features import FeaturePlan
from mlcore.engine.folds import Splitting
from mlcore.engine.pipeline import FittedPipeline, fit_pipeline
from mlcore.errors import InputError, describe_error
from mlcore.pages.blocks import Block
from mlcore.pages.plots import some_rows
from mlcore.storage.result import Result
from mlcore.views.phrases import shareable

_Block = TypeVar("_Block", bound=Block)


@dataclass
class ReportSources:
    """Whatever cannot be had costs a part of the page and leaves a note, never the page."""

    registry: Registry
    notes: list[str] = field(default_factory=list)

    @contextmanager
    def optional(self, what: str) -> Iterator[None]:
        try:
            yield
        except Exception as error:
            self.notes.append(f"This report leaves out {what}. {shareable(describe_error(error))}")

    def collect(self, what: str, blocks: Iterable[_Block]) -> list[_Block]:
        with self.optional(what):
            return list(blocks)
        return []

    def data(self, result: Result) -> Dataset | None:
        """The selected rows, if they are still those that the run saw."""
        with self.optional("whatever shows the values of rows"):
            available = [component.name for component in self.registry.components("dataset")]
            if result.config["dataset"]["name"] == IN_MEMORY and IN_MEMORY not in available:
                raise InputError(
                    "The data was passed from Python and is not stored: pass it to mlcore.report."
                )
            data = DataLoader(self.registry).load(result.config)
            if data.fingerprint != result.data["fingerprint"]:
                raise InputError("The data has changed since the run.")
            return data
        return None


def positions(data: Dataset, rows: Array) -> Array:
    """Where rows of the dataset lie among the selected ones."""
    order = np.argsort(data.rows)
    found: Array = order[np.searchsorted(data.rows, rows, sorter=order)]
    return found


class Refit:
    """One split of a run, fitted again only as far as a plot asks."""

    def __init__(self, result: Result, data: Dataset, registry: Registry, index: int) -> None:
        splitting = Splitting(result.config, data, registry)
        if splitting.fingerprint != result.evaluation["fingerprint"]:
            raise InputError("The evaluator no longer splits the rows as it did.")
        split = splitting.evaluation.splits[index]
        self.data, self._test = splitting.data, split.test
        self.train = self.data.take(split.train)
        self._result, self._registry, self._index = result, registry, index
        self._config = result.config.copy()
        for key, value in (result.tuned[index] if result.tuned else {}).items():
            assign(self._config, key.split("."), value)
        require_trusted_config(self._config, registry)

    @cached_property
    def features(self) -> Dataset:
        """The training rows as the model got them."""
        train = self.train
        _, X, schema = FeaturePlan.of(self._config, self.data, self._registry).fit(train.X, train.y)
        return Dataset(X, train.y, schema, train.rows, train.is_test)

    @cached_property
    def pipeline(self) -> FittedPipeline:
        """Refused unless it predicts as the run did, so that no other model is drawn."""
        pipeline = fit_pipeline(self._config, self.train, self._registry, self.data.has_gaps)
        stored, some = self._result.predictions, some_rows(len(self._test))
        expected = stored.predicted[stored.fold == self._index][some]
        again = self.data.labels(pipeline.predict(self.data.X[self._test[some]]).values)
        same = np.array_equal if self.data.schema.classes else np.allclose
        if not same(again, expected):
            raise InputError("Fitted again, the model no longer predicts as it did in the run.")
        return pipeline
