"""`cluster=tcp://HOST:PORT`: compute batches on a Dask cluster."""

import warnings
from collections.abc import Iterable, Iterator
from typing import Any

from mlcore.components.registry import Registry
from mlcore.dataset import Dataset
from mlcore.engine.outcome import Outcome, failure
from mlcore.errors import InputError
from mlcore.execution.remote import pack, run_remotely
from mlcore.execution.scheduling import Batch

_CONNECT_SECONDS = 10
_WORKER_SECONDS = 60


def run_on_cluster(batches: Iterable[Batch], registry: Registry, address: str) -> Iterator[Outcome]:
    packed = pack(registry.without("dataset"))
    with _connect(address) as client:
        from distributed import as_completed

        running, sent = as_completed(loop=client.loop), {}
        data, shared = None, None
        # Enough to keep every worker busy, without loading all of a sweep's datasets at once.
        window = 4 * sum(client.nthreads().values())
        for batch in batches:
            if batch.data is not data:
                data, shared = batch.data, _share(client, batch.data)
            future = client.submit(run_remotely, batch.jobs, shared, packed, pure=False)
            sent[future.key] = batch
            running.add(future)
            if len(sent) >= window:
                yield from _collect(next(running), sent, address)
        for future in running:
            yield from _collect(future, sent, address)


def _connect(address: str) -> Any:
    try:
        from distributed import Client
    except ImportError:
        raise InputError("cluster= needs Dask: pip install 'dask[distributed]'") from None
    try:
        client = Client(address, timeout=_CONNECT_SECONDS, set_as_default=False)
    except (OSError, ValueError) as error:
        raise InputError(
            f"cluster={address}: no Dask scheduler answers ({error}). "
            "Start one with `dask scheduler`."
        ) from None
    try:
        client.wait_for_workers(1, timeout=_WORKER_SECONDS)
    except TimeoutError:
        client.close()
        raise InputError(
            f"cluster={address} has no workers. Start one with `dask worker {address}`."
        ) from None
    return client


def _share(client: Any, data: Dataset) -> Any:
    """Each worker fetches the data once. Unlike scattered data, it survives losing them all."""
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Sending large graph")
        return client.submit(_same, data, pure=False)


def _same(data: Dataset) -> Dataset:
    return data


def _collect(future: Any, sent: dict[str, Batch], address: str) -> list[Outcome]:
    batch = sent.pop(future.key)
    if future.status == "cancelled":
        raise ConnectionError(f"The Dask scheduler at {address} went away")
    try:
        return list(future.result())
    except Exception as error:
        return [failure(job, error) for job in batch.jobs]
