"""Keeps the splits and features that consecutive jobs share."""

import json

from mlcore.components.registry import Registry
from mlcore.dataset import Dataset
from mlcore.engine.features import FeaturePlan
from mlcore.engine.folds import Folds, Splitting
from mlcore.storage.records import Config


class FoldCache:
    """Holds one splitting of one dataset and one set of folds, so memory stays flat in a sweep."""

    def __init__(self, data: Dataset, registry: Registry, reused: bool = False) -> None:
        self._reused = reused
        self.data = data
        self.registry = registry
        self._splitting: dict[str, Splitting] = {}
        self._folds: dict[str, Folds] = {}

    def splitting(self, config: Config) -> Splitting:
        key = json.dumps([config["evaluator"], config["seed"]])
        if key not in self._splitting:
            self._folds = {}
            self._splitting = {key: Splitting(config, self.data, self.registry)}
        return self._splitting[key]

    def folds(self, config: Config) -> Folds:
        splitting = self.splitting(config)
        plan = FeaturePlan.of(config, splitting.data, self.registry)
        key = json.dumps([plan.key, config["log_target"]])
        if key not in self._folds:
            self._folds = {key: Folds(splitting, plan, config["log_target"], self._reused)}
        return self._folds[key]
