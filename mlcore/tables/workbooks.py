"""Spreadsheets: calamine reads the values, and openpyxl the little else that matters."""

import io
import re
import warnings
import zipfile
from dataclasses import replace
from pathlib import Path
from typing import Any

from mlcore.errors import InputError, suggest
from mlcore.tables.grid import grid_table
from mlcore.tables.limits import MOST_CELLS, MOST_STRUCTURED_BYTES, check_bytes, check_cells
from mlcore.tables.options import FileOptions
from mlcore.tables.source import Expected, format_suffix, read_bytes
from mlcore.tables.table import Table

_STATED_CORNER = re.compile(rb'<dimension ref="(?:\w+:)?([A-Z]+)(\d+)"')
_FILLED_CELL = re.compile(rb'<c r="([A-Z]+)(\d+)"[^>]*(?<!/)>\s*<(?!/)')
# A percent format in the styles, or a formula without a value in a sheet.
_NEEDS_A_LOOK = re.compile(
    rb'<xf [^>]*numFmtId="(9|10)"|formatCode="[^"]*%|</f>(<v ?/>|<v></v>|</c>)'
)
_QUOTED_IN_FORMAT = re.compile(r'"[^"]*"|\\.')
_HEAD_BYTES = 2**20
_HEAD_ROWS = 200


def read_spreadsheet(path: Path, options: FileOptions, expected: Expected) -> Table:
    from python_calamine import CalamineError, CalamineWorkbook, SheetVisibleEnum

    content = read_bytes(path, MOST_STRUCTURED_BYTES)
    needs_a_look = False
    if zipfile.is_zipfile(io.BytesIO(content)):
        archive = zipfile.ZipFile(io.BytesIO(content))
        _check_size(path.name, archive)
        parts = (part for part in archive.namelist() if re.match(r"xl/.*\.xml$", part))
        needs_a_look = any(_NEEDS_A_LOOK.search(archive.open(p).read(_HEAD_BYTES)) for p in parts)
    try:
        book = CalamineWorkbook.from_filelike(io.BytesIO(content))
        if options.sheet is not None and options.sheet not in book.sheet_names:
            hint = suggest(options.sheet, book.sheet_names)
            raise InputError(f"sheet={options.sheet}: {path.name} has no such sheet. {hint}")
        visible = [s.name for s in book.sheets_metadata if s.visible == SheetVisibleEnum.Visible]
        names = [options.sheet] if options.sheet else visible or book.sheet_names
        merges = format_suffix(path) != ".ods"
        sheets = (book.get_sheet_by_name(name, load_merged_cells=merges) for name in names)
        # A cover sheet or a page of notes is smaller than the data.
        sheet = max(sheets, key=lambda sheet: sheet.height * sheet.width)
        grid: list[list[Any]] = sheet.to_python(skip_empty_area=False)
    except CalamineError as error:
        raise InputError(f"{path.name} cannot be read as a spreadsheet: {error}") from None
    for (top, left), (bottom, right) in sheet.merged_cell_ranges or ():
        # A cell merged down holds for each of its rows; one merged across is a title or a note.
        if left == right and grid and left < len(grid[0]):
            for row in grid[top + 1 : bottom + 1]:
                row[left] = grid[top][left]
    table = grid_table(path.name, grid, options, expected)
    table = replace(table, reading=[f"sheet={sheet.name}", *table.reading])
    return _with_formats(table, content, sheet.name) if needs_a_look else table


def _with_formats(table: Table, content: bytes, sheet: str) -> Table:
    """Mark the columns of percentages, and those of formulas that were never calculated."""
    import openpyxl

    numbers = table.numbers()[:_HEAD_ROWS]

    def first_rows(values: bool) -> list[Any]:
        with warnings.catch_warnings(action="ignore"):
            book = openpyxl.load_workbook(io.BytesIO(content), read_only=True, data_only=values)
            return list(book[sheet].iter_rows(max_row=numbers[-1], max_col=max(table.places) + 1))

    fractions, faults = set(), {}
    rows = list(zip(first_rows(True), first_rows(False), strict=True))
    for values, formulas in (rows[number - 1] for number in numbers if number <= len(rows)):
        for name, place in zip(table.columns, table.places, strict=True):
            cell = values[place]
            if cell.value is None and cell.data_type == "n" and formulas[place].data_type == "f":
                faults[name] = (
                    "holds formulas that have no stored values. Open the workbook in a "
                    "spreadsheet program and save it, so that they are calculated."
                )
            is_number = isinstance(cell.value, int | float)
            if is_number and "%" in _QUOTED_IN_FORMAT.sub("", cell.number_format):
                fractions.add(name)
    return replace(table, fractions=frozenset(fractions), faults=faults)


def _check_size(source: str, archive: zipfile.ZipFile) -> None:
    """One stray cell in a far corner makes a small file a huge grid."""
    check_bytes(source, sum(part.file_size for part in archive.filelist), MOST_STRUCTURED_BYTES)
    for part in archive.filelist:
        if stated := _STATED_CORNER.search(archive.open(part).read(4096)):
            rows, width = _position(stated)
            # The stated corner also counts cells that have a style and nothing in them.
            if rows * width > MOST_CELLS:
                rows = width = 0
                for row, column in map(_position, _FILLED_CELL.finditer(archive.read(part))):
                    rows, width = max(rows, row), max(width, column)
                    check_cells(source, rows, width)


def _position(cell: re.Match[bytes]) -> tuple[int, int]:
    letters, row = cell.groups()
    return int(row), sum((letter - 64) * 26**place for place, letter in enumerate(letters[::-1]))
