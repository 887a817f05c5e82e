"""Python's warnings as notes of the job that raised them, even while other threads run jobs."""

import threading
import warnings
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from contextvars import ContextVar
from typing import Any

_notes: ContextVar[list[str] | None] = ContextVar("notes", default=None)


class _Redirection:
    """Warning filters belong to the process, so the first user sets them and the last resets."""

    def __init__(self) -> None:
        self._lock, self._users, self._restore = threading.Lock(), 0, ExitStack()

    def __enter__(self) -> None:
        with self._lock:
            self._users += 1
            if self._users == 1:
                self._restore.enter_context(warnings.catch_warnings(action="always"))
                for category in (DeprecationWarning, PendingDeprecationWarning, ResourceWarning):
                    warnings.simplefilter("ignore", category)
                self._show = warnings.showwarning
            # Every time, since another thread's `catch_warnings` may have put the old one back.
            warnings.showwarning = self._record

    def __exit__(self, *_: object) -> None:
        with self._lock:
            self._users -= 1
            if self._users == 0:
                self._restore.close()

    def _record(self, message: Warning | str, category: type[Warning], *a: Any, **k: Any) -> None:
        if (notes := _notes.get()) is None:
            self._show(message, category, *a, **k)
        elif (note := f"{category.__name__}: {' '.join(str(message).split())}") not in notes:
            notes.append(note)


_REDIRECTION = _Redirection()


@contextmanager
def warnings_into(notes: list[str]) -> Iterator[None]:
    """Add this thread's warnings to `notes`; of nested blocks, the innermost gets them."""
    token = _notes.set(notes)
    try:
        with _REDIRECTION:
            yield
    finally:
        _notes.reset(token)
