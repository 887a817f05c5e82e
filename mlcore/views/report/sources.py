"""What a report needs beyond the stored files: the run's data, and its model fitted again."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import TypeVar

import numpy as np

from mlcore.components.registry import Registry
from mlcore.data.in_memory import IN_MEMORY
from mlcore.data.loading import DataLoader
from mlcore.dataset import Array, Dataset
from mlcore.errors import InputError, describe_error
from mlcore.pages.blocks import Block
from mlcore.storage.result import Result
from mlcore.views.phrases import shareable

_Block = TypeVar("_Block", bound=Block)


@dataclass
class ReportSources:
    """Whatever cannot be had costs a part of the page and leaves a note, never the page."""

    registry: Registry
    notes: list[str] = field(default_factory=list)
    lacks_data: bool = False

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
        self.lacks_data = True
        return None


def positions(data: Dataset, rows: Array) -> Array:
    """Where rows of the dataset lie among the selected ones."""
    order = np.argsort(data.rows)
    found: Array = order[np.searchsorted(data.rows, rows, sorter=order)]
    return found
