"""Read a file of any supported format into a `Table`."""

import csv
import lzma
import zipfile
import zlib
from collections.abc import Sequence
from dataclasses import replace
from difflib import get_close_matches
from pathlib import Path

from mlcore.errors import InputError
from mlcore.tables import images, structured
from mlcore.tables.delimited import read_delimited
from mlcore.tables.libsvm import is_libsvm, read_libsvm
from mlcore.tables.limits import MOST_BYTES
from mlcore.tables.options import FileOptions
from mlcore.tables.rows import without_rows
from mlcore.tables.source import FORMATS, Expected, TextFile, format_suffix
from mlcore.tables.table import Table, unique_names, without_unnamed_blanks
from mlcore.tables.workbooks import read_spreadsheet

_READERS = {
    ".arff": structured.read_arff,
    **dict.fromkeys([".json", ".jsonl", ".ndjson"], structured.read_json),
    **dict.fromkeys([".parquet", ".pq"], structured.read_parquet),
    **dict.fromkeys([".xlsx", ".xlsm", ".xlsb", ".xls", ".ods"], read_spreadsheet),
    ".dta": structured.read_stata,
}
_UNREADABLE = (OSError, ValueError, EOFError, csv.Error, RecursionError, OverflowError)
_CORRUPT = (zlib.error, lzma.LZMAError, zipfile.BadZipFile, NotImplementedError)


def read_table(path: Path, options: FileOptions, expected: Expected) -> Table:
    """The extension chooses the reader; an unknown one means delimited text."""
    _refuse_non_table(path)
    if given := unique_names(options.names or ()):
        spelled = expected.spelled

        def by_given_names(names: Sequence[str]) -> set[str]:
            wanted = spelled([*given, *names[len(given) :]])
            return {name for name, new in zip(names, given, strict=False) if new in wanted}

        expected = replace(expected, spelled=by_given_names)
    try:
        table = _READERS.get(format_suffix(path), _read_text)(path, options, expected)
    except InputError:
        raise
    except UnicodeError as error:
        raise InputError(
            f"{path.name} cannot be read as text: {error}. Name its encoding, as in "
            f"encoding=cp1250, or if it is no text, save it in a format that is read: {FORMATS}."
        ) from None
    except (*_UNREADABLE, *_CORRUPT) as error:
        raise InputError(f"{path.name} cannot be read: {str(error).strip()}") from None
    # Readers that look for a header have left these rows out before they did.
    if options.drop_rows and table.counts_from_zero:
        table = without_rows(table, options.drop_rows)
    return replace(
        _with_names(table, given) if given else table,
        missing=options.missing,
        day_first=options.day_first,
        dropped_rows=options.drop_rows or (),
    )


def _read_text(path: Path, options: FileOptions, expected: Expected) -> Table:
    file = TextFile.read(path, options.encoding, MOST_BYTES)
    if options.sep is None and is_libsvm(file):
        return read_libsvm(file, expected)
    return read_delimited(file, options, expected)


def _with_names(table: Table, names: Sequence[str]) -> Table:
    table = without_unnamed_blanks(table, len(names))
    if len(names) != len(table.columns):
        raise InputError(
            f"names has {len(names)} names, but {table.source} has {len(table.columns)} columns. "
            "Give one for each, the target included."
        )
    return table.renamed(dict(zip(table.columns, names, strict=True)))


def _refuse_non_table(path: Path) -> None:
    if path.is_dir():
        raise InputError(
            f"{path} is a folder; give the path of a table in it, or use dataset=images."
        )
    if path.suffix.lower() in images.SUFFIXES:
        raise InputError(f"{path.name} is an image. Give dataset=images and a folder of them.")
    if not path.exists():
        near = get_close_matches(path.name, [file.name for file in path.parent.glob("*")], n=1)
        hint = f"\nDid you mean {near[0]}?" if near else ""
        raise InputError(f"{path}: there is no such file.{hint}")
