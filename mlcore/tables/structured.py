"""The formats that need no dialect: ARFF, JSON, Parquet and spreadsheets."""

import io
import json
import re
import zipfile
from dataclasses import replace
from pathlib import Path
from typing import Any

import pandas as pd

from mlcore.errors import InputError, suggest
from mlcore.labels import label_text
from mlcore.tables.header import find_start
from mlcore.tables.limits import MOST_BYTES, MOST_STRUCTURED_BYTES, check_bytes, check_cells
from mlcore.tables.numbers import guess_decimal
from mlcore.tables.options import FileOptions
from mlcore.tables.source import Expected, TextFile, read_bytes
from mlcore.tables.table import Table, frame_table, unique_names

# Weka reads `integer` as any number, where liac-arff cuts off fractions; it also lacks `date`.
_ARFF_TYPE = r"""(?im)^(\s*@attribute\s+(?:'[^']*'|"[^"]*"|\S+)\s+){}\b.*$"""
_SHEET_EXTENT = re.compile(rb'<dimension ref="(?:\w+:)?([A-Z]+)(\d+)"')
_HEAD_ROWS = 200


def read_arff(path: Path, options: FileOptions, expected: Expected) -> Table:
    import arff

    file = TextFile.read(path, options.encoding, MOST_STRUCTURED_BYTES)
    text = re.sub(_ARFF_TYPE.format("integer"), r"\1numeric", "".join(file.lines()))
    text = re.sub(_ARFF_TYPE.format("date"), r"\1string", text)
    try:
        content = arff.loads(text, return_type=arff.DENSE_GEN)
        names = [name for name, _ in content["attributes"]]
        check_cells(path.name, file.line_ends - len(names), len(names))
        frame = pd.DataFrame(content["data"], columns=names)
    except arff.ArffException as error:
        raise InputError(f"{path.name} is not valid ARFF: {error}") from None
    nominal = [name for name, kind in content["attributes"] if isinstance(kind, list)]
    return frame_table(frame.astype(dict.fromkeys(nominal, "category")), path.name)


def read_json(path: Path, options: FileOptions, expected: Expected) -> Table:
    """One JSON value, or one a line. Numbers stay text here so that labels keep their spelling."""
    text = "".join(TextFile.read(path, options.encoding, MOST_STRUCTURED_BYTES).lines())
    decoder = json.JSONDecoder(parse_float=str, parse_int=str)
    values, position = [], 0
    while start := re.compile(r"\S").search(text, position):
        value, position = decoder.raw_decode(text, start.start())
        values.append(value)
    content = _unwrapped(values[0]) if len(values) == 1 else values
    if isinstance(content, list) and all(isinstance(row, list) for row in content):
        return _grid_table(path.name, content, options, expected)
    if isinstance(content, dict):
        frame = pd.DataFrame(content, dtype=object)
        is_by_row = _are_positions(frame.columns) and not _are_positions(frame.index)
        frame = frame.T if is_by_row else frame
    elif isinstance(content, list) and all(isinstance(row, dict) for row in content):
        check_cells(path.name, len(content), len({key for row in content for key in row}))
        frame = pd.json_normalize(content)
    else:
        raise InputError(f"{path.name} holds no table: give a list of objects, one a row.")
    return replace(frame_table(frame, path.name), decimal=options.decimal or ".")


def _are_positions(keys: pd.Index) -> bool:
    return all(str(key).isdecimal() for key in keys)


def _unwrapped(value: Any) -> Any:
    """The rows or columns inside an object such as {"count": 2, "data": [...]}."""
    if not isinstance(value, dict):
        return value
    if isinstance(value.get("columns"), list) and isinstance(value.get("data"), list):
        return [dict(zip(value["columns"], row, strict=True)) for row in value["data"]]
    tables = [v for v in value.values() if v and isinstance(v, list) and isinstance(v[0], dict)]
    if len(tables) == 1:
        return tables[0]
    return value if all(isinstance(v, list | dict) for v in value.values()) else [value]


def read_parquet(path: Path, options: FileOptions, expected: Expected) -> Table:
    from pyarrow import parquet

    file = parquet.ParquetFile(io.BytesIO(read_bytes(path, MOST_BYTES)))
    stated = file.metadata
    check_cells(path.name, stated.num_rows, stated.num_columns)
    size = sum(stated.row_group(i).total_byte_size for i in range(stated.num_row_groups))
    check_bytes(path.name, size, MOST_BYTES)
    frame = file.read().to_pandas()
    return frame_table(frame.reset_index() if any(frame.index.names) else frame, path.name)


def read_spreadsheet(path: Path, options: FileOptions, expected: Expected) -> Table:
    from python_calamine import CalamineError, CalamineWorkbook

    content = io.BytesIO(read_bytes(path, MOST_STRUCTURED_BYTES))
    if zipfile.is_zipfile(content):
        _check_workbook_size(path.name, zipfile.ZipFile(content))
    content.seek(0)
    try:
        book = CalamineWorkbook.from_filelike(content)
        if options.sheet is not None and options.sheet not in book.sheet_names:
            hint = suggest(options.sheet, book.sheet_names)
            raise InputError(f"sheet={options.sheet}: {path.name} has no such sheet. {hint}")
        names = [options.sheet] if options.sheet else book.sheet_names
        sheets = (book.get_sheet_by_name(name, load_merged_cells=False) for name in names)
        # A cover sheet or a page of notes is smaller than the data.
        sheet = max(sheets, key=lambda sheet: sheet.height * sheet.width)
        grid = sheet.to_python(skip_empty_area=False)
    except CalamineError as error:
        raise InputError(f"{path.name} cannot be read as a spreadsheet: {error}") from None
    table = _grid_table(path.name, grid, options, expected)
    return replace(table, reading=[f"sheet={sheet.name}", *table.reading])


def _check_workbook_size(source: str, archive: zipfile.ZipFile) -> None:
    check_bytes(source, sum(part.file_size for part in archive.filelist), MOST_STRUCTURED_BYTES)
    for part in archive.filelist:
        # One stray cell in a far corner makes a small file a huge grid.
        if extent := _SHEET_EXTENT.search(archive.open(part).read(4096)):
            letters, rows = extent.groups()
            width = sum((letter - 64) * 26**place for place, letter in enumerate(letters[::-1]))
            check_cells(source, int(rows), width)


def _grid_table(
    source: str, grid: list[list[Any]], options: FileOptions, expected: Expected
) -> Table:
    """Rows of cells that may have a title, a header, and empty rows and columns around them."""
    for number, row in enumerate(grid, 1):
        if len(row) != len(grid[0]):
            raise InputError(f"{source}, row {number} has {len(row)} cells, not {len(grid[0])}.")
    cells = pd.DataFrame(grid, index=range(1, len(grid) + 1), dtype=object)[options.skip :]
    cells = cells.fillna("")
    filled = cells != ""
    cells = cells.loc[filled.any(axis=1), filled.any(axis=0)]
    if cells.empty:
        raise InputError(f"{source} holds no rows of data.")
    first = cells[:_HEAD_ROWS].to_numpy()
    head = [[label_text(cell).strip() for cell in row] for row in first]
    title, has_header = find_start(head, options, expected)
    body = cells.iloc[title + has_header :]
    body.columns = unique_names(head[title] if has_header else [""] * len(head[0]))
    reading = [f"skip={cells.index[title] - 1}"] * bool(title or options.skip)
    numbers = body.index
    return replace(
        frame_table(body.mask(body == "").infer_objects(), source),
        has_header=has_header,
        decimal=options.decimal or guess_decimal(c for c in first.flat if isinstance(c, str)),
        reading=[*reading, f"header={str(has_header).lower()}"],
        name_row=lambda row: f"row {numbers[row]}",
    )
