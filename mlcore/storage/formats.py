"""Stored JSON files carry a format version, and older ones are brought up to date as they are read.

The files themselves are never rewritten, so the release that wrote them can still open them.
"""

import json
from collections.abc import Callable, Mapping
from dataclasses import fields
from pathlib import Path
from typing import Any, TypeAlias

from mlcore.errors import InputError

FORMAT_VERSION = 2

Record: TypeAlias = dict[str, Any]
Migrations: TypeAlias = Mapping[int, Callable[[Record], Record]]
"""By the version that each upgrades from. A version that changed nothing in a file has none."""


def read_record(path: Path, migrations: Migrations) -> Record:
    """The file's content in the current format. A file from a later release is refused."""
    if path.is_symlink():
        raise InputError(f"{path} cannot be read: it is a link, not a file.")
    try:
        record: Record = json.loads(path.read_bytes())
        version = record.pop("format_version")
        for older in range(max(version, 1), FORMAT_VERSION):
            if older in migrations:
                record = migrations[older](record)
    except (OSError, ValueError, LookupError, AttributeError, TypeError, RecursionError) as error:
        raise InputError(f"{path} cannot be read: {error}") from None
    if version > FORMAT_VERSION:
        raise InputError(f"{path} has format version {version}; upgrade mlcore to open it.")
    return record


def known_fields(record: Record, owner: type) -> Record:
    """Without the keys that the dataclass lacks, such as a remark that someone added."""
    return {field.name: record[field.name] for field in fields(owner) if field.name in record}
