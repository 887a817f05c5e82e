"""libsvm's sequential minimal optimisation, as scikit-learn ships it."""

from collections.abc import Callable
from concurrent.futures import Future, wait
from functools import partial
from itertools import count
from threading import Thread
from typing import Any

import numpy as np

# Private, but `SVC.fit` spends longer on checks than a small pair of classes takes to solve.
from sklearn.svm import _libsvm

import mlcore
from mlcore import Array
from mlcore_builtin.estimators._threads import blas_threads_for

from . import memory
from .kernels import Points
from .problem import Problem, Solution

_CLASSIFICATION, _REGRESSION = 0, 3
_CACHE_MEGABYTES = 200
_FEW_COLUMNS = 10
_MANY_ROWS = 2048


def attempt(points: Points, problem: Problem, iterations: int = -1) -> Solution:
    """Where libsvm gets to within `iterations`; by default, to its own answer."""
    size, kernel = len(points), points.kernel
    fit = partial(_fit, problem, max_iter=iterations)
    # On short rows, libsvm computes the values that it needs sooner than we fill a large table.
    is_narrow = points.columns <= _FEW_COLUMNS and size > _MANY_ROWS and points.table is None
    if is_narrow or size > memory.MOST_ROWS:
        shape = {"gamma": kernel.gamma, "degree": kernel.degree, "coef0": kernel.coef0}
        rows = np.ascontiguousarray(points.vectors)
        coef = _interruptibly(partial(fit, rows, kernel=kernel.name, **shape))
        return Solution(coef, points.values(coef))
    with blas_threads_for(size**2 * points.columns):
        gram = points.gram()
    fit = partial(fit, gram, kernel="precomputed")
    coef = fit() if iterations > 0 else _interruptibly(fit)
    # Unlike `@`, this never waits for BLAS's threads.
    return Solution(coef, np.vecdot(gram, coef))


def _interruptibly(fit: Callable[[], Array]) -> Array:
    """libsvm never looks for Ctrl-C, but a thread that waits for it does."""
    outcome: Future[Array] = Future()

    def work() -> None:
        try:
            outcome.set_result(fit())
        except Exception as error:
            outcome.set_exception(error)

    Thread(target=work, daemon=True).start()
    for _ in mlcore.progress(count(), "svm seconds"):
        if wait([outcome], timeout=1).done:
            break
    return outcome.result()


def _fit(problem: Problem, X: Array, **options: Any) -> Array:
    if len(problem.signs) == 1:
        # libsvm takes the smaller label as the positive side.
        y = -problem.signs[0]
        options.update(svm_type=_CLASSIFICATION)
    else:
        floor, ceiling = problem.targets
        y = (floor + ceiling) / 2
        options.update(svm_type=_REGRESSION, epsilon=(ceiling[0] - floor[0]) / 2)
    _libsvm.set_verbosity_wrap(0)
    support, _, _, support_coef, *_ = _libsvm.fit(
        X, y, C=problem.C, tol=problem.tolerance, cache_size=_CACHE_MEGABYTES, **options
    )
    coef = np.zeros(len(y))
    coef[support] = support_coef[0]
    return coef
