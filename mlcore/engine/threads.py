"""Folds side by side on the processor's cores, where that is safe and worth it."""

import contextvars
import threading
import time
from collections.abc import Callable, Iterator, Sequence
from typing import TypeVar

_Output = TypeVar("_Output")

_WORTHWHILE_SECONDS = 0.01
"""A quicker fold is mostly Python, which threads only take turns at."""


def each_fold(
    work: Callable[[int], _Output], folds: Sequence[int], most_threads: int
) -> Iterator[_Output]:
    """`work` of each fold, in order.

    The first runs alone, with every core to itself, and shows how slow a fold is. Of five folds
    on two cores, one would run alone anyway.
    """
    started = time.perf_counter()
    yield from map(work, folds[:1])
    is_slow = time.perf_counter() - started > _WORTHWHILE_SECONDS
    # Any other thread is one of several already, such as a Dask worker's.
    is_main = threading.current_thread() is threading.main_thread()
    if is_slow and is_main and (threads := min(most_threads, len(folds) - 1)) > 1:
        yield from _in_threads(work, folds[1:], threads)
    else:
        yield from map(work, folds[1:])


def _in_threads(
    work: Callable[[int], _Output], folds: Sequence[int], threads: int
) -> Iterator[_Output]:
    from multiprocessing.pool import ThreadPool

    from joblib import cpu_count
    from threadpoolctl import ThreadpoolController

    pools = ThreadpoolController()
    # The pools' sizes tell this process's share of the cores, as OMP_NUM_THREADS or jobs= set it.
    cores = min([cpu_count(), *(pool["num_threads"] for pool in pools.info())])
    if (threads := min(threads, cores)) < 2:
        yield from map(work, folds)
        return
    context, share = contextvars.copy_context(), cores // threads

    def run(index: int) -> _Output | BaseException:
        # OpenMP's limit belongs to the thread that sets it, where that of BLAS is the process's.
        with pools.select(user_api="openmp").limit(limits=share):
            try:
                return context.copy().run(work, index)
            except SystemExit as error:
                return error

    # Its threads are daemons, so Ctrl-C waits for no fit.
    with pools.limit(limits=share, user_api="blas"), ThreadPool(threads) as pool:
        for output in pool.imap(run, folds):
            if isinstance(output, BaseException):
                raise output
            yield output
