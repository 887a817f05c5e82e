"""What travels to a worker in another process, and what runs there."""

import pickle
import sys
from functools import lru_cache

import cloudpickle

from mlcore.dataset import Dataset
from mlcore.engine.batches import run_batch
from mlcore.engine.outcome import Outcome
from mlcore.engine.workbench import Workbench
from mlcore.plugins import FILE_MODULE_PREFIX
from mlcore.registry import Registry
from mlcore.result import Result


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
    return run_batch(jobs, Workbench(data, unpack(packed)))
