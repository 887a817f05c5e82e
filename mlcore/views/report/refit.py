"""A run's first scored split, fitted again only as far as a plot asks."""

import json
from functools import cached_property

import numpy as np

from mlcore.config.keys import assign
from mlcore.config.trust import require_trusted_config
from mlcore.dataset import Dataset
from mlcore.engine.choosing import Chooser
from mlcore.engine.features import FeaturePlan
from mlcore.engine.folds import Splitting
from mlcore.engine.pipeline import FittedPipeline
from mlcore.errors import InputError
from mlcore.pages.plots import some_rows
from mlcore.storage.formats import FORMAT_VERSION
from mlcore.storage.result import Result
from mlcore.views.report.sources import ReportSources


class Refit:
    def __init__(self, result: Result, data: Dataset, sources: ReportSources) -> None:
        require_trusted_config(result.config, sources.registry)
        self._splitting = Splitting(result.config, data, sources.registry)
        if self._splitting.fingerprint != result.evaluation["fingerprint"]:
            raise InputError("The evaluator no longer splits the rows as it did.")
        self._result, self._sources, self._index = result, sources, int(result.predictions.fold[0])
        self._split = self._splitting.evaluation.splits[self._index]
        self.data = self._splitting.data

    @cached_property
    def features(self) -> Dataset:
        """The training rows as the model got them."""
        result, registry = self._result, self._sources.registry
        config, train = result.config.copy(), self.data.take(self._split.train)
        for key, value in (result.tuned[self._index] if result.tuned else {}).items():
            assign(config, key.split("."), value)
        require_trusted_config(config, registry)
        _, X, schema = FeaturePlan.of(config, self.data, registry).fit(train.X, train.y)
        return Dataset(X, train.y, schema, train.rows, train.is_test)

    @cached_property
    def pipeline(self) -> FittedPipeline:
        """No model that predicts otherwise is passed off as the run's."""
        result, test = self._result, self._split.test
        chooser = Chooser(result.config, self._splitting, self._sources.registry)
        pipeline = chooser.pipeline(self._index)
        stored, some = result.predictions, some_rows(len(test))
        expected = stored.predicted[stored.fold == self._index][some]
        again = self.data.labels(pipeline.predict(self.data.X[test[some]]).values)
        same = np.array_equal if self.data.schema.classes else np.allclose
        if same(again, expected):
            return pipeline
        if not _is_of_an_earlier_format(result):
            raise InputError("Fitted again, the model no longer predicts as it did in the run.")
        self._sources.notes.append(
            "An earlier release made this run, and it encoded or scaled the columns otherwise. "
            "The plots under Model show the model as it is fitted today, which predicts some rows "
            "differently. All the rest is the run's own."
        )
        return pipeline


def _is_of_an_earlier_format(result: Result) -> bool:
    assert result.dir is not None
    written = json.loads((result.dir / "result.json").read_bytes())
    return bool(written["format_version"] < FORMAT_VERSION)
