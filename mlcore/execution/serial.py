"""Compute batches in this process."""

from collections.abc import Iterator

from mlcore.components.registry import Registry
from mlcore.engine.batches import run_batch
from mlcore.engine.fold_cache import FoldCache
from mlcore.engine.outcome import Outcome
from mlcore.execution.scheduling import Schedule


def run_serially(batches: Schedule, registry: Registry) -> Iterator[Outcome]:
    cache = None
    for batch in batches:
        if cache is None or cache.data is not batch.data:
            cache = FoldCache(batch.data, registry, reused=len(batches) > 1)
        yield from run_batch(batch.jobs, cache)
