"""Scratch folders whose owner holds a lock for as long as it lives.

The system releases the lock when a process dies, however it dies, so the next command can tell
what was abandoned from what is still in use.
"""

import secrets
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from filelock import FileLock, Timeout


@contextmanager
def claim(parent: Path) -> Iterator[Path]:
    """A new folder. It is left for `abandoned` if the block raises."""
    folder = parent / secrets.token_hex(8)
    lock = FileLock(folder / "lock")
    with _guard(parent):
        folder.mkdir()
        lock.acquire()
    try:
        yield folder
    except BaseException:
        lock.release()
        raise
    _remove(folder, lock)


def abandoned(parent: Path) -> Iterator[Path]:
    """Folders whose owner is gone; each is removed once the caller has dealt with it."""
    held = []
    with _guard(parent):
        for folder in parent.iterdir():
            if folder.is_symlink() or not folder.is_dir():
                continue
            lock = FileLock(folder / "lock", timeout=0)
            try:
                lock.acquire()
            except Timeout:
                continue
            held.append((folder, lock))
    for folder, lock in held:
        yield folder
        _remove(folder, lock)


def _remove(folder: Path, lock: FileLock) -> None:
    with _guard(folder.parent):
        lock.release()
        shutil.rmtree(folder, ignore_errors=True)


def _guard(parent: Path) -> FileLock:
    """Held while a folder exists without its lock, when it would pass for abandoned."""
    parent.mkdir(parents=True, exist_ok=True)
    return FileLock(parent / "guard")
