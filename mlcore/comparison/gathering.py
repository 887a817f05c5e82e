"""From what a user names to the runs to compare."""

import os
from collections.abc import Iterable
from dataclasses import replace
from typing import TypeAlias

from mlcore.storage.result import Result
from mlcore.storage.store import RunStore
from mlcore.storage.sweeps import Sweep

Reference: TypeAlias = Result | str | os.PathLike[str]


def gather(references: Iterable[Reference] | None, store: RunStore) -> list[Result]:
    """Each run once; a sweep stands for its runs, and None for the latest sweep."""
    items = [store.latest_sweep()] if references is None else references
    records = [item if isinstance(item, Result | Sweep) else store.find(item) for item in items]
    results: dict[str, Result] = {}
    for record in records:
        if isinstance(record, Sweep):
            # A resumed job's run was made by an earlier sweep.
            results |= {run.id: replace(run, sweep=record.id) for run in record.results()}
        else:
            results.setdefault(record.id, record)
    return list(results.values())
