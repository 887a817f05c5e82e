"""Keeps the splits and features that consecutive jobs share."""

import json
from collections.abc import Mapping
from typing import Any

from mlcore.dataset import Dataset
from mlcore.engine.folds import Folds, Splitting
from mlcore.pipeline import Preparation
from mlcore.registry import Registry


class Workbench:
    """Holds one splitting of one dataset and one set of folds, so memory stays flat in a sweep."""

    def __init__(self, data: Dataset, registry: Registry, batches: int = 1) -> None:
        self._reused = batches > 1
        self.data = data
        self.registry = registry
        self._splitting: dict[str, Splitting] = {}
        self._folds: dict[str, Folds] = {}

    def splitting(self, config: Mapping[str, Any]) -> Splitting:
        key = json.dumps([config["evaluator"], config["seed"]])
        if key not in self._splitting:
            self._folds = {}
            self._splitting = {key: Splitting(config, self.data, self.registry)}
        return self._splitting[key]

    def folds(self, config: Mapping[str, Any]) -> Folds:
        splitting = self.splitting(config)
        preparation = Preparation.plan(config, splitting.data, self.registry)
        key = json.dumps(
            [preparation.features, preparation.encodes, preparation.context.scale_matters]
        )
        if key not in self._folds:
            self._folds = {key: Folds(splitting, preparation, self._reused)}
        return self._folds[key]
