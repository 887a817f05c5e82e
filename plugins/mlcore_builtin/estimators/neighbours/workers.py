"""Spreading a search over the cores that this process may use."""

import math
import threading
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from functools import cache
from typing import Any, NamedTuple

import joblib
from threadpoolctl import ThreadpoolController

_LEAST_SHARED_WORK = 10**7
# The BLAS thread limit belongs to the whole process, so searches that lower it take turns.
_LIMIT_LOCK = threading.RLock()


class Workers(NamedTuple):
    threads: int = 1
    map: Callable[..., Iterator[Any]] = map


@contextmanager
def workers_for(work: int) -> Iterator[Workers]:
    """Threads for `work` operations: as many as OMP_NUM_THREADS, threadpoolctl and joblib allow."""
    if work >= _LEAST_SHARED_WORK:
        cores, libraries = _machine()
        with _LIMIT_LOCK:
            count = min([cores, *(library["num_threads"] for library in libraries.info())])
            if count > 1:
                with libraries.limit(limits=1, user_api="blas"):
                    pool = ThreadPoolExecutor(count)
                    try:
                        yield Workers(count, pool.map)
                    finally:
                        pool.shutdown(cancel_futures=True)
                return
    yield Workers()


def spans(length: int, most: int, shared_by: int = 1) -> list[slice]:
    """Cut a range into even slices of at most `most`, as many for each of `shared_by` threads."""
    count = min(length, shared_by * math.ceil(length / max(1, most) / shared_by))
    return [slice(length * i // count, length * (i + 1) // count) for i in range(count)]


@cache
def _machine() -> tuple[int, Any]:
    """The cores and the threaded libraries; looking them up takes longer than a small search."""
    return joblib.cpu_count(), ThreadpoolController()
