"""`jobs=N`: compute batches in local worker processes."""

import os
import signal
import sys
import threading
import time
from collections.abc import Iterable, Iterator
from concurrent.futures import BrokenExecutor

from joblib import Parallel, delayed

from mlcore.components.registry import Registry
from mlcore.engine.outcome import Outcome, failure
from mlcore.execution.remote import pack, run_remotely
from mlcore.execution.scheduling import Batch
from mlcore.system.startup import collect_garbage_rarely


def run_in_processes(
    batches: Iterable[Batch], registry: Registry, workers: int
) -> Iterator[Outcome]:
    packed, waiting = pack(registry.without("dataset")), iter(batches)
    while True:
        sent: dict[str, Batch] = {}
        try:
            yield from _run(waiting, sent, packed, workers)
            return
        except BrokenExecutor:
            # One dead worker takes the pool with it. Trying each lost job alone finds the cause.
            for batch in sent.values():
                for job in batch.jobs:
                    try:
                        yield from _run([Batch(batch.data, [job])], {}, packed, workers)
                    except BrokenExecutor:
                        cause = RuntimeError("the worker process crashed or ran out of memory")
                        yield failure(job, cause)


def _run(
    batches: Iterable[Batch], sent: dict[str, Batch], packed: bytes, workers: int
) -> Iterator[Outcome]:
    """`sent` holds the batches that were dispatched and have not come back."""

    def calls() -> Iterator[object]:
        for batch in batches:
            sent[batch.jobs[0].id] = batch
            yield delayed(run_remotely)(batch.jobs, batch.data, packed)

    # joblib shares the cores' threads out among the workers, and maps large arrays, not copies.
    parallel = Parallel(
        workers,
        backend="loky",
        return_as="generator_unordered",
        batch_size=1,
        initializer=_serve,
        initargs=(os.getpid(),),
    )
    for outcomes in parallel(calls()):
        del sent[outcomes[0].result.id]
        yield from outcomes


def _serve(driver: int) -> None:
    """Leave the terminal and Ctrl-C to the driver, and do not outlive it."""
    collect_garbage_rarely()
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    sys.stdout = sys.stderr
    os.environ["TQDM_DISABLE"] = "1"

    def watch() -> None:
        if sys.platform == "win32":
            import _winapi

            # There, a process keeps its parent's id after the parent has died.
            handle = _winapi.OpenProcess(_winapi.SYNCHRONIZE, False, driver)
            _winapi.WaitForSingleObject(handle, _winapi.INFINITE)
        else:
            while os.getppid() == driver:
                time.sleep(0.2)
        os._exit(1)

    threading.Thread(target=watch, daemon=True).start()
