"""libsvm's sequential minimal optimisation, as scikit-learn ships it."""

from collections.abc import Callable
from concurrent.futures import Future, wait
from functools import partial
from itertools import count
from threading import Thread
from typing import Any, NamedTuple, TypeVar

import numpy as np

# Private, but `SVC.fit` spends longer on checks than a small pair of classes takes to solve.
from sklearn.svm import _libsvm

import mlcore
from mlcore import Array
from mlcore_builtin.estimators._threads import blas_threads_for

from . import memory
from .kernels import Kernel, Points
from .problem import TOLERANCE, Problem, Solution

_CLASSIFICATION, _REGRESSION = 0, 3
_CACHE_MEGABYTES = 200
_FEW_COLUMNS = 10
_MANY_ROWS = 2048
_Result = TypeVar("_Result")


class AllPairs(NamedTuple):
    """The machines of all pairs of classes, positive towards each pair's first."""

    coef: Array
    """Shape (classes - 1, rows)."""
    intercepts: Array
    finished: Array


def attempt(points: Points, problem: Problem, iterations: int = -1) -> Solution:
    """Where libsvm gets to within `iterations`; by default, to its own answer."""
    size, kernel = len(points), points.kernel
    fit = partial(_fit, problem, max_iter=iterations)
    # On short rows, libsvm computes the values that it needs sooner than we fill a large table.
    is_narrow = points.columns <= _FEW_COLUMNS and size > _MANY_ROWS and points.table is None
    if is_narrow or size > memory.MOST_ROWS:
        rows = np.ascontiguousarray(points.vectors)
        coef = _interruptibly(partial(fit, rows, **_options(kernel)))
        return Solution(coef, points.values(coef))
    with blas_threads_for(size**2 * points.columns):
        gram = points.gram()
    fit = partial(fit, gram, kernel="precomputed")
    coef = fit() if iterations > 0 else _interruptibly(fit)
    # Unlike `@`, this never waits for BLAS's threads.
    return Solution(coef, np.vecdot(gram, coef))


def attempt_all_pairs(points: Points, codes: Array, C: Array, iterations: int) -> AllPairs:
    """Where libsvm gets to on every pair of classes, within `iterations` for each."""
    rows, options = np.ascontiguousarray(points.vectors), _options(points.kernel)
    options.update(svm_type=_CLASSIFICATION, tol=TOLERANCE, max_iter=iterations)
    return _interruptibly(partial(_call, rows, codes.astype(np.float64), C, **options))


def _options(kernel: Kernel) -> dict[str, Any]:
    shape = {"gamma": kernel.gamma, "degree": kernel.degree, "coef0": kernel.coef0}
    return {"kernel": kernel.name, **shape}


def _interruptibly(fit: Callable[[], _Result]) -> _Result:
    """libsvm never looks for Ctrl-C, but a thread that waits for it does."""
    outcome: Future[_Result] = Future()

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
    return np.asarray(_call(X, y, problem.C, tol=problem.tolerance, **options).coef[0])


def _call(X: Array, y: Array, C: Array, **options: Any) -> AllPairs:
    _libsvm.set_verbosity_wrap(0)
    support, _, _, support_coef, intercepts, *_, iterations = _libsvm.fit(
        X, y, C=1.0, sample_weight=C, cache_size=_CACHE_MEGABYTES, **options
    )
    coef = np.zeros((len(support_coef), len(y)))
    coef[:, support] = support_coef
    return AllPairs(coef, intercepts, iterations < options["max_iter"])
