"""Delimited text: CleverCSV finds the dialect and pandas parses the cells."""

import csv
import re
import warnings
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cache, partial
from itertools import islice
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from clevercsv import Detector

from mlcore.errors import InputError
from mlcore.tables.header import Row, find_start, join_title_words, usual_width
from mlcore.tables.limits import MOST_BYTES, check_cells
from mlcore.tables.numbers import (
    ANY_NUMBER,
    GAP_IN_NUMBERS,
    PADDED_CODE,
    doubtful_point,
    guess_decimal,
)
from mlcore.tables.options import FileOptions
from mlcore.tables.quotes import quotes_all_text, refuse_stray_quote, without_bare_na
from mlcore.tables.rows import refuse_unknown_rows
from mlcore.tables.source import Expected, TextFile
from mlcore.tables.table import TEXT, Table, as_text, is_numeric, rows_advice, unique_names

_SEPARATORS = {"tab": "\t", "semicolon": ";", "pipe": "|", "comma": ",", "space": " "}
# Spaces that align columns, which the detector would count as empty cells.
_PADDING = re.compile(r"(?<=[ ,;|\t]) +| +(?=[,;|\t])")
_QUOTED = re.compile(r'(?<![^ ,;|\t\n])"(?:[^"]|"")*+"?')
_SAMPLE_CHARACTERS = 5_000
_FRACTION = re.compile(r"-?\d+,\d+")
_QUOTES = {"double": '"', "single": "'", "none": None}
_ROW_NAME = re.compile(r"\d+|.*[^\d.,+-].*")
_SAMPLE_LINES = 200
_MOST_ODD_ROWS = 20
_POINTED = re.compile(r"-?\d+\.\d+")
# Before 3.1, pandas rounds a number's last digit unless it is told not to.
_EXACT = {"float_precision": "round_trip"} if pd.__version__.startswith(("2.", "3.0.")) else {}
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
    quote: str | None
    escape: str | None
    dropped: Sequence[int]
    """The numbers of rows to pass over."""

    def records(self, file: TextFile, skip: int) -> Iterator[_Record]:
        """The rows as written, which pandas does not tell: it pads short ones in silence."""
        lines: Iterator[str] = file.lines()
        if self.sep == " ":
            lines = (line.replace("\t", " ").strip() + "\n" for line in lines)
        reader = csv.reader(
            lines,
            delimiter=self.sep,
            quotechar=self.quote,
            quoting=csv.QUOTE_MINIMAL if self.quote else csv.QUOTE_NONE,
            escapechar=self.escape,
            skipinitialspace=True,
        )
        for number, cells in islice(enumerate(reader, 1), skip, None):
            if number not in self.dropped and (len(cells) > 1 or (cells and cells[0].strip())):
                yield _Record(number, cells)


def read_delimited(file: TextFile, options: FileOptions, expected: Expected) -> Table:
    # A cell may be a whole document. The limit is the process's, and only ever goes up here.
    csv.field_size_limit(max(csv.field_size_limit(), MOST_BYTES))
    dialect = _find_dialect(file, options)
    if options.drop_rows:
        every = replace(dialect, dropped=()).records(file, 0)
        last_row = max((record.number for record in every), default=1)
        refuse_unknown_rows(file.name, options.drop_rows, range(1, last_row + 1))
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

    def check_quotes() -> None:
        if options.quote is None and dialect.quote:
            lines = list(file.lines())
            refuse_stray_quote(file.name, lines, dialect.sep, dialect.quote, len(rows[title]))

    def refuse_ragged() -> None:
        records = dialect.records(file, skip)
        if ragged := [record for record in records if _is_ragged(record.cells, names)]:
            check_quotes()
            raise _ragged_error(file.name, names, ragged, dialect.dropped)

    if any("\n" in "".join(row) for row in rows):
        check_quotes()
    if any(_is_ragged(r.cells, names) for r in islice(dialect.records(file, skip), len(body))):
        refuse_ragged()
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
        check_quotes()
        refuse_ragged()
        raise
    last = columns[names[-1]]
    if last.hasnans if is_numeric(last) else (last == "").any():
        refuse_ragged()
    words = {name: column for name, column in columns.items() if not is_numeric(column)}
    if any(column.str.contains("\n", regex=False).any() for column in words.values()):
        check_quotes()
    has_na = is_usual and any((column == "NA").any() for column in words.values())
    if has_na and quotes_all_text(_whole_rows(file, head[title].number - 1), dialect.sep):
        text = without_bare_na("".join(file.lines()), dialect.sep)
        plain = replace(file, content=text.encode(), encoding="utf-8")
        columns = _parse(plain, dialect, skip, names, decimal or ".", set(words), gap_words)

    faults = {}
    has_points = decimal is None and any(map(_POINTED.fullmatch, cells))
    if decimal is None and (unsure := [n for n in names if _has_point(columns[n], has_points)]):
        spelled = parse({*unsure, *words}, gap_words)
        for name in unsure:
            if cell := doubtful_point(spelled[name], expects_commas=dialect.sep == ";"):
                faults[name] = (
                    f"has numbers such as {cell}, whose point could mark thousands or a fraction. "
                    "Give decimal=, for thousands, or decimal=. for a fraction."
                )

    reading = [f"sep={next((k for k, v in _SEPARATORS.items() if v == dialect.sep), dialect.sep)}"]
    if decimal == ",":
        reading.append("decimal=,")
    if not file.encoding.startswith("utf-8"):
        reading.append(f"encoding={file.encoding}")
    if title or options.skip:
        reading.append(f"skip={head[title].number - 1}")
    return Table(
        file.name,
        columns,
        has_header,
        decimal,
        reading=[*reading, f"header={str(has_header).lower()}"],
        faults=faults,
        row_numbers=cache(lambda: [record.number for record in dialect.records(file, skip)]),
    )


def _whole_rows(file: TextFile, skip: int) -> str:
    """The first lines from the header on, less a quoted cell that they cut short."""
    text = "".join(islice(file.lines(), skip, skip + _SAMPLE_LINES))
    return text.rpartition('"')[0] if text.count('"') % 2 else text


def _has_point(column: pd.Series, is_likely: bool) -> bool:
    """Gaps make floats of whole numbers too, and 2.000 is whole."""
    if column.dtype.kind != "f":
        return False
    return is_likely or bool((abs(np.modf(column.to_numpy())[0]) > 0).any())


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
    # The detector would take the lines of a long cell for rows, and their spaces for separators.
    text = _QUOTED.sub(lambda cell: '"text"' if "\n" in cell[0] else cell[0], "\n".join(sample))
    candidates = [given] if given else [sep for sep in _SEPARATORS.values() if sep in text]
    found = Detector().detect(text, delimiters=candidates)
    sep = given or (found and found.delimiter) or ","
    quote = options.quote or ("single" if found and found.quotechar == "'" else "double")
    escape = "\\" if found and found.escapechar == "\\" else None
    return _Dialect(sep, _QUOTES[quote], escape, options.drop_rows or ())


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
    """Name the column that a trailing separator adds, or R's row names."""
    width = usual_width(body)
    if len(header) == width + 1 and not header[-1]:
        return header[:-1]
    if len(header) == width - 1:
        if not any(row[-1] for row in body):
            return [*header, ""]
        if all(row[0] == str(number) for number, row in enumerate(body, 1)):
            return ["", *header]
        # R leaves the corner out only above row names, which all differ.
        first = [row[0] for row in body]
        if len(set(first)) == len(first) > 2 and all(map(_ROW_NAME.fullmatch, first)):
            return ["row names", *header]
    return header


def _is_ragged(cells: Row, names: Row) -> bool:
    return len(cells) > len(names) or (len(cells) < len(names) and bool("".join(cells).strip()))


def _ragged_error(
    source: str, names: Row, ragged: Sequence[_Record], dropped: Sequence[int]
) -> InputError:
    number, width = ragged[0].number, len(ragged[0].cells)
    fault = (
        f"it ends before column {names[width]}"
        if width < len(names)
        else f"it runs past the last column, {names[-1]}"
    )
    fix = "Correct the row; if the file is misread, give sep= or skip=."
    if len(ragged) <= _MOST_ODD_ROWS:
        fix += f" If {rows_advice([record.number for record in ragged], dropped)}"
    return InputError(
        f"{source}, row {number} has {width} cells instead of {len(names)}: {fault}. {fix}"
    )


def _text_columns(names: Row, body: Sequence[Row]) -> set[str]:
    rows = [row for row in body if len(row) == len(names)]
    words = {
        cell
        for cell in {cell for row in rows for cell in row}.difference(GAP_IN_NUMBERS)
        if not ANY_NUMBER.fullmatch(cell) or PADDED_CODE.fullmatch(cell)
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

    dropped = [number - 1 for number in dialect.dropped]

    def read(**options: Any) -> pd.DataFrame:
        with warnings.catch_warnings(action="ignore", category=pd.errors.DtypeWarning):
            return pd.read_csv(
                file.content if isinstance(file.content, Path) else file.open(),
                encoding=file.encoding,
                compression=None,
                sep=r"\s+" if dialect.sep == " " else dialect.sep,
                quotechar=dialect.quote,
                quoting=csv.QUOTE_MINIMAL if dialect.quote else csv.QUOTE_NONE,
                escapechar=dialect.escape,
                # Looking for spaces slows pandas by a tenth.
                skipinitialspace=file.has_spaces,
                skiprows=[*range(skip), *dropped] if dropped else skip,
                header=None,
                names=names,
                index_col=False,
                decimal=decimal,
                keep_default_na=False,
                **_EXACT,
                **options,
            )

    numeric = [name for name in names if name not in text]
    gaps = dict.fromkeys(numeric, gap_words) if gap_words else [""]
    columns = dict(read(dtype=dict.fromkeys(text, TEXT), na_values=gaps).items())
    if mixed := [name for name in numeric if not is_numeric(columns[name])]:
        columns.update(read(dtype=TEXT, usecols=mixed, na_filter=False).items())
    return {name: c if is_numeric(c) else as_text(c) for name, c in columns.items()}
