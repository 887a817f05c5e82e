"""Tell the user how far long work has come, on a terminal or in a log file."""

import sys
import threading
import time
from collections.abc import Iterable, Iterator, Sized
from typing import TypeVar

from mlcore.system.terminal import tell

_Item = TypeVar("_Item")

_BARS = threading.RLock()
_SECONDS_TO_JUDGE = 3
_LONG_SECONDS = 90
_SECONDS_BETWEEN_LINES = 30


def progress(
    items: Iterable[_Item], description: str, total: int | None = None, quicker: str = ""
) -> Iterable[_Item]:
    """Iterate, with a bar on a terminal and an occasional line where standard error is a file.

    Work that will take minutes says so early, followed by `quicker`, a sentence on what to do.
    """
    total = len(items) if total is None and isinstance(items, Sized) else total
    on_terminal = sys.stderr.isatty()
    if total:
        items = _timed(items, description, total, quicker, on_terminal)
    if not on_terminal:
        return items
    from tqdm import tqdm

    # Its default lock is a named semaphore, which Python reports as leaked after Ctrl-C.
    tqdm.set_lock(_BARS)
    return tqdm(items, description, total, leave=False, delay=1)


def _timed(
    items: Iterable[_Item], description: str, total: int, quicker: str, on_terminal: bool
) -> Iterator[_Item]:
    started = last_line = time.monotonic()
    has_warned = False
    for done, item in enumerate(items, 1):
        yield item
        now = time.monotonic()
        if now - started < _SECONDS_TO_JUDGE or done >= total:
            continue
        left = (now - started) / done * (total - done)
        # The first item also pays for imports, so alone it must have been slow to count.
        is_long = left > _LONG_SECONDS and (done > 1 or now - started > _SECONDS_BETWEEN_LINES)
        if is_long and not has_warned:
            has_warned = True
            if on_terminal:
                # Off the line that the bar is on.
                print(file=sys.stderr)
            tell(f"{description}: this will take about {_duration(left)}. {quicker}".rstrip())
        elif not on_terminal and now - last_line > _SECONDS_BETWEEN_LINES:
            last_line = now
            tell(f"{description}: {done:,} of {total:,} done, about {_duration(left)} left.")


def _duration(seconds: float) -> str:
    if seconds < 90:
        return f"{seconds:.0f} seconds"
    return f"{seconds / 60:.0f} minutes" if seconds < 5400 else f"{seconds / 3600:.0f} hours"
