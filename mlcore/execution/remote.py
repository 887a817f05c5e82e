"""What travels to a worker in another process, and what runs there."""

import pickle
import sys
import threading
from functools import lru_cache

import cloudpickle

from mlcore.components.discovery import FILE_MODULE_PREFIX
from mlcore.components.registry import Registry
from mlcore.dataset import Dataset
from mlcore.engine.batches import run_batch
from mlcore.engine.fold_cache import FoldCache
from mlcore.engine.outcome import Outcome
from mlcore.storage.result import Result

_worker = threading.local()
"""Keeps a worker's fitted folds for its next batch."""


def pack(registry: Registry) -> bytes:
    """The components, with the code of single-file plugins, which a worker cannot import."""
    files = [module for name, module in sys.modules.items() if name.startswith(FILE_MODULE_PREFIX)]
    for module in files:
        cloudpickle.register_pickle_by_value(module)
    try:
        return bytes(cloudpickle.dumps(registry))
    finally:
        for module in files:
            cloudpickle.unregister_pickle_by_value(module)


@lru_cache(maxsize=1)
def unpack(packed: bytes) -> Registry:
    registry: Registry = pickle.loads(packed)  # noqa: S301 - sent by the driver, never from a file
    return registry


def run_remotely(jobs: list[Result], data: Dataset, packed: bytes) -> list[Outcome]:
    # Arrays arrive writable, and a Dask worker gives the same ones to every job.
    data.X.flags.writeable = data.y.flags.writeable = False
    key = (data.fingerprint, data.decisions, data.notes, packed)
    if getattr(_worker, "key", None) != key:
        _worker.key, _worker.cache = key, FoldCache(data, unpack(packed), reused=True)
    return run_batch(jobs, _worker.cache)
