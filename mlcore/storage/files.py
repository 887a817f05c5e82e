"""Writing files so that a crash leaves the old content or the new, never a part."""

import os
import secrets
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TextIO

from mlcore.errors import InputError

_RENAME_PAUSES = (0.05, 0.1, 0.2, 0.5, 1, 2)


@contextmanager
def durable(path: Path) -> Iterator[TextIO]:
    """Open a new text file whose content is on the disk when the block ends."""
    with path.open("w", encoding="utf-8", errors="backslashreplace", newline="") as file:
        yield file
        file.flush()
        os.fsync(file.fileno())


def rename(source: Path, target: Path) -> None:
    """On Windows a rename is refused for as long as a virus scanner holds one of the files."""
    for pause in _RENAME_PAUSES:
        try:
            source.replace(target)
            return
        except PermissionError:
            time.sleep(pause)
    source.replace(target)


def require_inside(root: Path, path: Path) -> Path:
    """A runs folder that someone passed on may hold links that lead out of it."""
    if not path.resolve().is_relative_to(root.resolve()):
        raise InputError(f"{path} leads out of {root}, so mlcore will not write there. Remove it.")
    return path


def replace_text(path: Path, text: str) -> None:
    draft = path.with_name(f".{path.name}.{secrets.token_hex(4)}")
    try:
        with durable(draft) as file:
            file.write(text)
        rename(draft, path)
    finally:
        draft.unlink(missing_ok=True)
