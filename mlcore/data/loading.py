"""From a config to its selected rows."""

import json
from typing import Any

from mlcore.components.context import Context
from mlcore.components.registry import Registry
from mlcore.data.conversion import to_dataset
from mlcore.data.selection import SELECT
from mlcore.dataset import Dataset
from mlcore.storage.records import Config


class DataLoader:
    """Remembers the last dataset and selection, so jobs ordered by `identity` load each once."""

    def __init__(self, registry: Registry) -> None:
        self._registry = registry
        self._loaded: dict[str, Dataset] = {}
        self._selected: dict[str, Dataset] = {}

    def identity(self, config: Config) -> tuple[str, str]:
        """Equal for configs that give the same dataset, and then the same selection."""
        dataset, selection, seed = config["dataset"], config["select"], config["seed"]
        generated = "context" in self._registry.get("dataset", dataset["name"]).arguments
        sampled = selection["take"] is not None
        return json.dumps([dataset, generated and seed]), json.dumps([selection, sampled and seed])

    def load(self, config: Config) -> Dataset:
        source, selection = self.identity(config)
        if source not in self._loaded:
            self._loaded, self._selected = {}, {}
            self._loaded[source] = load_dataset(config, self._registry)
        if selection not in self._selected:
            self._selected = {selection: select_rows(self._loaded[source], config, self._registry)}
        return self._selected[selection]


def load_dataset(config: Config, registry: Registry) -> Dataset:
    """The whole dataset, before `select`."""
    context = Context(registry, config["seed"])
    return as_dataset(context.build("dataset", config["dataset"]), context)


def as_dataset(built: Any, context: Context) -> Dataset:
    """What a dataset component returned, with the notes that it left."""
    return to_dataset(built).with_notes(context.notes)


def select_rows(data: Dataset, config: Config, registry: Registry) -> Dataset:
    context = Context(registry, config["seed"], data.schema)
    selected: Dataset = SELECT.call(config["select"], data=data, context=context)
    return selected
