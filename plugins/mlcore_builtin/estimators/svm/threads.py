"""Keeping small matrix products on one thread."""

from contextlib import AbstractContextManager, nullcontext
from functools import cache
from typing import Any

from threadpoolctl import ThreadpoolController

_NEVER_SHARED = 5 * 10**4
_WORTH_SHARING = 10**9


def threads_for(multiplications: int) -> AbstractContextManager[Any]:
    """On a busy machine, waiting for a second thread takes ten times as long as a small product."""
    if _NEVER_SHARED < multiplications < _WORTH_SHARING:
        limit: AbstractContextManager[Any] = _blas().limit(limits=1)
        return limit
    return nullcontext()


@cache
def _blas() -> Any:
    return ThreadpoolController().select(user_api="blas")
