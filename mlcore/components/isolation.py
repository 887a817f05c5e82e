"""A plugin's hook that raises costs no result, and keeps no other plugin's hook from running."""

from collections.abc import Callable, Generator, Iterator
from contextlib import contextmanager, suppress
from typing import Any

import pluggy

from mlcore.errors import describe_error
from mlcore.system.terminal import tell


def isolate(hook: pluggy.HookCaller, report: Callable[[str], object] = tell) -> None:
    """Make each implementation report its error, where pluggy would stop the whole call."""
    for implementation in hook.get_hookimpls():
        implementation.function = _guarded(implementation, hook.name, report)  # type: ignore[misc]


def _guarded(
    implementation: pluggy.HookImpl, hook: str, report: Callable[[str], object]
) -> Callable[..., Any]:
    function: Callable[..., Any] = implementation.function

    @contextmanager
    def reported() -> Iterator[None]:
        try:
            yield
        except Exception as error:
            report(f"{hook} of {implementation.plugin_name} failed: {describe_error(error)}")

    def wrapper(*arguments: Any) -> Generator[None, Any, Any]:
        running = function(*arguments)
        with reported():
            next(running)
        results = yield
        with reported(), suppress(StopIteration):
            running.send(results)
        return results

    def plain(*arguments: Any) -> Any:
        with reported():
            return function(*arguments)

    return wrapper if implementation.wrapper or implementation.hookwrapper else plain
