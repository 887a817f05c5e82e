"""libsvm's sequential minimal optimisation, as scikit-learn ships it."""

from concurrent.futures import Future, wait
from itertools import count
from threading import Thread
from typing import Any

import numpy as np

# `SVC.fit` spends longer on checks than a small pair of classes takes to solve.
from sklearn.svm import _libsvm

import mlcore
from mlcore import Array

from . import memory
from .kernels import Points
from .problem import Problem, Solution
from .threads import threads_for

_CLASSIFICATION, _REGRESSION = 0, 3
_CACHE_MEGABYTES = 200


def attempt(points: Points, problem: Problem, iterations: int) -> Solution:
    """Where libsvm gets to within `iterations`, which also bound how long Ctrl-C waits."""
    with threads_for(len(points) ** 2 * points.columns):
        gram = points.gram()
        coef = _fit(gram, problem, kernel="precomputed", max_iter=iterations)
        return Solution(coef, gram @ coef)


def run_to_end(points: Points, problem: Problem) -> Solution:
    """libsvm's own answer, for a problem whose optimum depends on the path taken to it."""
    kernel = points.kernel
    outcome: Future[Array] = Future()

    def work() -> None:
        try:
            if len(points) <= memory.MOST_ROWS:
                outcome.set_result(_fit(points.gram(), problem, kernel="precomputed"))
            else:
                shape = {"gamma": kernel.gamma, "degree": kernel.degree, "coef0": kernel.coef0}
                rows = np.ascontiguousarray(points.vectors)
                outcome.set_result(_fit(rows, problem, kernel=kernel.name, **shape))
        except Exception as error:
            outcome.set_exception(error)

    # libsvm never looks for Ctrl-C, but a thread that waits for it does.
    Thread(target=work, daemon=True).start()
    for _ in mlcore.progress(count(), "svm seconds"):
        if wait([outcome], timeout=1).done:
            break
    coef = outcome.result()
    return Solution(coef, points.values(coef))


def _fit(X: Array, problem: Problem, **options: Any) -> Array:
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
