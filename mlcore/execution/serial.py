"""Compute batches in this process."""

from collections.abc import Iterator

from mlcore.engine.batches import run_batch
from mlcore.engine.outcome import Outcome
from mlcore.engine.workbench import Workbench
from mlcore.execution.scheduling import Schedule
from mlcore.registry import Registry


def run_serially(batches: Schedule, registry: Registry) -> Iterator[Outcome]:
    bench = None
    for batch in batches:
        if bench is None or bench.data is not batch.data:
            bench = Workbench(batch.data, registry, len(batches))
        yield from run_batch(batch.jobs, bench)
