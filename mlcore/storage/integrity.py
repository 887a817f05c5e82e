"""Whether a run's files are still whole."""

import hashlib
import json
from pathlib import Path

from mlcore.errors import InputError
from mlcore.storage.result import Result
from mlcore.storage.scored import borrow_predictions, scored_folds

_FILE = ".checksums"


def write_checksums(folder: Path) -> None:
    files = filter(Path.is_file, folder.rglob("*"))
    checksums = {file.relative_to(folder).as_posix(): _checksum(file) for file in files}
    (folder / _FILE).write_text(json.dumps(checksums))


def is_intact(folder: Path) -> bool:
    """Whether every file of the run is as it was written. Format 1 has no checksums to tell by."""
    try:
        checksums = json.loads((folder / _FILE).read_bytes())
        # Found by listing, so that a stored name is never used as a path.
        files = {file.relative_to(folder).as_posix(): file for file in folder.rglob("*")}
        return all(_checksum(files[name]) == checksum for name, checksum in checksums.items())
    except (OSError, ValueError, KeyError, AttributeError):
        return False


def require_predictions(result: Result) -> None:
    """Refuse a finished run whose predictions are unreadable or cut short."""
    if result.status == "failed" or (result.dir and is_intact(result.dir)):
        return
    count = len(borrow_predictions(result))
    scored = sum(fold["test"] for fold in scored_folds(result))
    if count != (expected := scored or result.evaluation["distinct_rows"]):
        raise InputError(f"{result.dir} holds {count:,} of its {expected:,} predictions.")


def _checksum(path: Path) -> str:
    if path.is_symlink():
        return ""
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()
