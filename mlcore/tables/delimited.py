"""Delimited text: CleverCSV finds the dialect and pandas parses the cells."""

import csv
import re
import warnings
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial
from itertools import islice
from pathlib import Path
from typing import Any

import pandas as pd
from clevercsv import Detector

from mlcore.errors import InputError
from mlcore.tables.header import Row, find_start, join_title_words, usual_width
from mlcore.tables.limits import MOST_BYTES, check_cells
from mlcore.tables.numbers import ANY_NUMBER, GAP_IN_NUMBERS, guess_decimal
from mlcore.tables.options import FileOptions
from mlcore.tables.source import Expected, TextFile
from mlcore.tables.table import Table, as_text, is_numeric, unique_names

_SEPARATORS = {"tab": "\t", "semicolon": ";", "pipe": "|", "comma": ",", "space": " "}
# Spaces that align columns, which the detector would count as empty cells.
_PADDING = re.compile(r"(?<=[ ,;|\t]) +| +(?=[,;|\t])")
_SAMPLE_CHARACTERS = 5_000
_FRACTION = re.compile(r"-?\d+,\d+")
_WIDE = 100
_HEAD_CELLS = 5_000
_FEWEST_HEAD_ROWS = 12


@dataclass(frozen=True)
class _Record:
    number: int
    """The row as a spreadsheet would number it."""
    cells: Row


@dataclass(frozen=True)
class _Dialect:
    sep: str
    quote: str
    escape: str | None

    def records(self, file: TextFile, skip: int) -> Iterator[_Record]:
        """The rows as written, which pandas does not tell: it pads short ones in silence."""
        lines: Iterator[str] = file.lines()
        if self.sep == " ":
            lines = (line.replace("\t", " ").strip() + "\n" for line in lines)
        reader = csv.reader(
            lines,
            delimiter=self.sep,
            quotechar=self.quote,
            escapechar=self.escape,
            skipinitialspace=True,
        )
        for number, cells in islice(enumerate(reader, 1), skip, None):
            if len(cells) > 1 or (cells and cells[0].strip()):
                yield _Record(number, cells)


def read_delimited(path: Path, options: FileOptions, expected: Expected) -> Table:
    file = TextFile.read(path, options.encoding, MOST_BYTES)
    dialect = _find_dialect(file, options)
    head = _head(file, dialect.records(file, options.skip or 0))
    if not head:
        raise InputError(f"{file.name} holds no rows of data.")
    rows = [record.cells for record in head]
    if dialect.sep == " " and options.skip is None:
        rows = join_title_words(rows)
    title, has_header = find_start(rows, options, expected)
    body = rows[title + has_header :]
    if not body:
        raise InputError(f"{file.name} holds no rows of data, only a header.")
    skip = head[title].number - (not has_header)
    if has_header:
        names = unique_names(_fitted_header(rows[title], body))
    else:
        names = unique_names([""] * usual_width(body))

    refuse_ragged = partial(_refuse_ragged, file.name, names)
    refuse_ragged(islice(dialect.records(file, skip), len(body)))
    cells = {cell for row in body for cell in row}
    decimal = options.decimal or guess_decimal(cells) or expected.decimal
    if decimal is None and dialect.sep == ";" and any(map(_FRACTION.fullmatch, cells)):
        decimal = ","
    parse = partial(_parse, file, dialect, skip, names, decimal or ".")
    # Only a shortcut, since a column with other words is read as text and converted later. On a
    # wide table without such words, it costs pandas more than the parsing does.
    is_usual = options.missing is None or len(options.missing) > 0
    is_worthwhile = len(names) < _WIDE or not cells.isdisjoint(GAP_IN_NUMBERS[1:])
    gap_words = GAP_IN_NUMBERS if is_worthwhile and is_usual else None
    try:
        columns = parse(expected.spelled(names) | _text_columns(names, body), gap_words)
    except pd.errors.ParserError:
        refuse_ragged(dialect.records(file, skip))
        raise
    last = columns[names[-1]]
    if last.hasnans if is_numeric(last) else (last == "").any():
        refuse_ragged(dialect.records(file, skip))

    def name_row(row: int) -> str:
        return f"row {next(islice(dialect.records(file, skip), row, None), head[-1]).number}"

    reading = [f"sep={next((k for k, v in _SEPARATORS.items() if v == dialect.sep), dialect.sep)}"]
    reading += [f"decimal={decimal}"] * (decimal == ",")
    reading += [f"encoding={file.encoding}"] * (not file.encoding.startswith("utf-8"))
    reading += [f"skip={head[title].number - 1}"] * bool(title or options.skip)
    reading += [f"header={str(has_header).lower()}"]
    return Table(file.name, columns, has_header, decimal, reading=reading, name_row=name_row)


def _find_dialect(file: TextFile, options: FileOptions) -> _Dialect:
    given = options.sep and {**_SEPARATORS, "\\t": "\t"}.get(options.sep, options.sep)
    if given is not None and (len(given) != 1 or not given.isascii() or given in '"\r\n'):
        raise InputError(
            f"sep={given} is not valid: it must be one character, or {', '.join(_SEPARATORS)}."
        )
    sample: list[str] = []
    size = 0
    for line in islice(file.lines(), options.skip, None):
        if size > _SAMPLE_CHARACTERS and len(sample) >= 3:
            break
        if line.strip():
            sample.append(_PADDING.sub("", line[:_SAMPLE_CHARACTERS].strip(" \n")))
            size += len(line)
    text = "\n".join(sample)
    candidates = [given] if given else [sep for sep in _SEPARATORS.values() if sep in text]
    found = Detector().detect(text, delimiters=candidates)
    sep = given or (found and found.delimiter) or ","
    quote = "'" if found and found.quotechar == "'" else '"'
    return _Dialect(sep, quote, "\\" if found and found.escapechar == "\\" else None)


def _head(file: TextFile, records: Iterator[_Record]) -> list[_Record]:
    """Enough of the first rows that have content to tell the table's shape."""
    head: list[_Record] = []
    size = 0
    for record in records:
        check_cells(file.name, file.line_ends, len(record.cells))
        cells = [cell.strip() for cell in record.cells]
        if any(cells):
            head.append(replace(record, cells=cells))
            size += len(cells)
        if size > _HEAD_CELLS and len(head) >= _FEWEST_HEAD_ROWS:
            break
    return head


def _fitted_header(header: Row, body: Sequence[Row]) -> Row:
    """Name the column that a trailing separator adds, or R's row numbers."""
    width = usual_width(body)
    if len(header) == width + 1 and not header[-1]:
        return header[:-1]
    if len(header) == width - 1:
        if not any(row[-1] for row in body):
            return [*header, ""]
        if all(row[0] == str(number) for number, row in enumerate(body, 1)):
            return ["", *header]
    return header


def _refuse_ragged(source: str, names: Row, records: Iterator[_Record]) -> None:
    for record in records:
        cells = record.cells
        if len(cells) != len(names) and (len(cells) > len(names) or "".join(cells).strip()):
            fault = (
                f"it ends before column {names[len(cells)]}"
                if len(cells) < len(names)
                else f"it runs past the last column, {names[-1]}"
            )
            raise InputError(
                f"{source}, row {record.number} has {len(cells)} cells instead of {len(names)}: "
                f"{fault}. Correct the row; if the file is misread, give sep= or skip=."
            )


def _text_columns(names: Row, body: Sequence[Row]) -> set[str]:
    rows = [row for row in body if len(row) == len(names)]
    words = {
        cell
        for cell in {cell for row in rows for cell in row}.difference(GAP_IN_NUMBERS)
        if not ANY_NUMBER.fullmatch(cell)
    }
    return {name for name, *cells in zip(names, *rows, strict=True) if not words.isdisjoint(cells)}


def _parse(
    file: TextFile,
    dialect: _Dialect,
    skip: int,
    names: Row,
    decimal: str,
    text: set[str],
    gap_words: Sequence[str] | None,
) -> dict[str, pd.Series]:
    """Columns of plain numbers as numbers, and all others with their spelling."""

    def read(**options: Any) -> pd.DataFrame:
        with warnings.catch_warnings(action="ignore", category=pd.errors.DtypeWarning):
            return pd.read_csv(
                file.content if isinstance(file.content, Path) else file.open(),
                encoding=file.encoding,
                compression=None,
                sep=r"\s+" if dialect.sep == " " else dialect.sep,
                quotechar=dialect.quote,
                escapechar=dialect.escape,
                # Looking for spaces slows pandas by a tenth.
                skipinitialspace=file.has_spaces,
                skiprows=skip,
                header=None,
                names=names,
                index_col=False,
                decimal=decimal,
                keep_default_na=False,
                **options,
            )

    numeric = [name for name in names if name not in text]
    gaps = dict.fromkeys(numeric, gap_words) if gap_words else [""]
    columns = dict(read(dtype=dict.fromkeys(text, "str"), na_values=gaps).items())
    if mixed := [name for name in numeric if not is_numeric(columns[name])]:
        columns.update(read(dtype="str", usecols=mixed, na_filter=False).items())
    return {name: c if is_numeric(c) else as_text(c) for name, c in columns.items()}
