"""Read a file of any supported format into a `Table`."""

import csv
import lzma
import zipfile
import zlib
from dataclasses import replace
from difflib import get_close_matches
from pathlib import Path

from mlcore.errors import InputError
from mlcore.tables import structured
from mlcore.tables.delimited import read_delimited
from mlcore.tables.options import FileOptions
from mlcore.tables.source import Expected, format_suffix
from mlcore.tables.table import Table

_READERS = {
    ".arff": structured.read_arff,
    **dict.fromkeys([".json", ".jsonl", ".ndjson"], structured.read_json),
    **dict.fromkeys([".parquet", ".pq"], structured.read_parquet),
    **dict.fromkeys([".xlsx", ".xlsm", ".xlsb", ".xls", ".ods"], structured.read_spreadsheet),
}
_UNREADABLE = (OSError, ValueError, EOFError, csv.Error, RecursionError)
_CORRUPT = (zlib.error, lzma.LZMAError, zipfile.BadZipFile)


def read_table(path: Path, options: FileOptions, expected: Expected) -> Table:
    """The extension chooses the reader; an unknown one means delimited text."""
    _refuse_absent(path)
    read = _READERS.get(format_suffix(path), read_delimited)
    try:
        table = read(path, options, expected)
    except InputError:
        raise
    except UnicodeError as error:
        raise InputError(
            f"{path.name} cannot be read as text: {error}. Name its encoding, as in "
            "encoding=cp1250, or give a file of another format its usual extension."
        ) from None
    except (*_UNREADABLE, *_CORRUPT) as error:
        raise InputError(f"{path.name} cannot be read: {str(error).strip()}") from None
    return replace(table, missing=options.missing, day_first=options.day_first)


def _refuse_absent(path: Path) -> None:
    if path.is_dir():
        raise InputError(f"{path} is a folder; give the path of a table in it.")
    if not path.exists():
        # Reports show the first line alone, and so no other file's name.
        near = get_close_matches(path.name, [file.name for file in path.parent.glob("*")], n=1)
        hint = f"\nDid you mean {near[0]}?" if near else ""
        raise InputError(f"{path}: there is no such file.{hint}")
