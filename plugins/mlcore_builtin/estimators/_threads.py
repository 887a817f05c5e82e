"""Sharing the cores: BLAS's own threads suit only large products."""

import threading
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import AbstractContextManager, contextmanager
from functools import cache
from typing import Any, NamedTuple

import joblib
from threadpoolctl import ThreadpoolController

# In multiplications. BLAS itself keeps the smallest products on one thread.
_NEVER_SHARED = 5 * 10**4
_WORTH_WORKERS = 5 * 10**7
_WORTH_BLAS_THREADS = 10**9
# The BLAS thread limit belongs to the whole process, so those who lower it take turns.
_LIMIT_LOCK = threading.RLock()


class Workers(NamedTuple):
    threads: int = 1
    map: Callable[..., Iterator[Any]] = map


@contextmanager
def workers_for(multiplications: int) -> Iterator[Workers]:
    """Threads of our own for work in many parts, each part with one BLAS thread."""
    with _one_blas_thread(multiplications > _NEVER_SHARED) as allowed:
        if allowed == 1 or multiplications < _WORTH_WORKERS:
            yield Workers()
            return
        pool = ThreadPoolExecutor(allowed)
        try:
            yield Workers(allowed, pool.map)
        finally:
            pool.shutdown(cancel_futures=True)


def blas_threads_for(multiplications: int) -> AbstractContextManager[object]:
    """On a busy machine, waiting for a second thread takes ten times as long as a small product."""
    return _one_blas_thread(_NEVER_SHARED < multiplications < _WORTH_BLAS_THREADS)


@contextmanager
def _one_blas_thread(wanted: bool) -> Iterator[int]:
    """Yield the threads that this frees: as OMP_NUM_THREADS, threadpoolctl and joblib allow."""
    # Inside a worker, or where folds run side by side, BLAS has one thread and nobody need wait.
    if not wanted or max(_pool_sizes("blas"), default=1) == 1:
        yield 1
        return
    cores, libraries = _machine()
    with _LIMIT_LOCK:
        allowed = min(cores, *_pool_sizes("blas"), *_pool_sizes("openmp"))
        with libraries.limit(limits=1, user_api="blas"):
            yield allowed


def _pool_sizes(kind: str) -> list[int]:
    return [pool.num_threads for pool in _machine()[1].lib_controllers if pool.user_api == kind]


@cache
def _machine() -> tuple[int, Any]:
    """The cores and the threaded libraries; looking them up takes longer than a small search."""
    return joblib.cpu_count(), ThreadpoolController()
