"""The formats that state their own columns: ARFF, JSON, Parquet and Stata."""

import io
import json
import re
import statistics
import struct
from dataclasses import replace
from pathlib import Path
from typing import Any

import pandas as pd

from mlcore.errors import InputError
from mlcore.tables.grid import grid_table
from mlcore.tables.limits import MOST_BYTES, MOST_STRUCTURED_BYTES, check_bytes, check_cells
from mlcore.tables.options import FileOptions
from mlcore.tables.source import Expected, TextFile, read_bytes
from mlcore.tables.table import Table, frame_table

# Weka reads `integer` as any number, where liac-arff cuts off fractions; it also lacks `date`.
_ARFF_TYPE = r"""(?im)^(\s*@attribute\s+(?:'[^']*'|"[^"]*"|\S+)\s+){}\b.*$"""
_QUOTED = r"""(?:'(?:\\.|[^'\\\n])*'|"(?:\\.|[^"\\\n])*")"""
_ARFF_COMMENT = re.compile(rf"({_QUOTED})|(?<=[\s}}])%.*")
_ARFF_WEIGHT = re.compile(r"(?m)[,}\s]\s*\{\s*[\d.]+\s*\}\s*$")
_ARFF_VALUE = re.compile(rf"{_QUOTED}|\S+")


def read_arff(path: Path, options: FileOptions, expected: Expected) -> Table:
    import arff

    file = TextFile.read(path, options.encoding, MOST_STRUCTURED_BYTES)
    text = "\n".join(map(_plain_arff_line, file.lines()))
    text = re.sub(_ARFF_TYPE.format("integer"), r"\1numeric", text)
    text = re.sub(_ARFF_TYPE.format("date"), r"\1string", text)
    width = len(re.findall(r"(?im)^@attribute", text))
    check_cells(path.name, file.line_ends - width, width)
    try:
        content = arff.loads(text)
    except arff.ArffException as error:
        if _ARFF_WEIGHT.search(text, text.lower().find("@data")):
            raise InputError(
                f"{path.name} ends rows with a weight, such as {{2}}, and row weights are not "
                "supported. Remove them, and repeat a row that should count twice."
            ) from None
        raise InputError(f"{path.name} is not valid ARFF: {error}") from None
    frame = pd.DataFrame(content["data"], columns=[name for name, _ in content["attributes"]])
    nominal = [name for name, kind in content["attributes"] if isinstance(kind, list)]
    return frame_table(frame.astype(dict.fromkeys(nominal, "category")), path.name)


def _plain_arff_line(line: str) -> str:
    """Weka takes a comment after anything and blanks between values; liac-arff takes neither."""
    if "%" in line:
        line = _ARFF_COMMENT.sub(r"\1", line)
    line = line.strip()
    if line.startswith(("@", "%", "{")):
        return line.replace("\t", " ")
    has_commas = "," in re.sub(_QUOTED, "", line)
    return line if has_commas else ",".join(_ARFF_VALUE.findall(line))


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
        return grid_table(path.name, content, options, expected)
    last = None
    if isinstance(content, dict):
        frame = pd.DataFrame(content, dtype=object)
        is_by_row = _are_positions(frame.columns) and not _are_positions(frame.index)
        frame = frame.T if is_by_row else frame
    elif isinstance(content, list) and all(isinstance(row, dict) for row in content):
        check_cells(path.name, len(content), len({key for row in content for key in row}))
        frame = pd.json_normalize(content)
        # The frame ends with nested keys, and with those that the first record lacks.
        last = statistics.mode(next(reversed(row), None) for row in content)
    else:
        raise InputError(f"{path.name} holds no table: give a list of objects, one a row.")
    return replace(frame_table(frame, path.name), decimal=options.decimal or ".", last=last)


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
    levels = [name for name in frame.index.names if name and name not in frame.columns]
    return frame_table(frame.reset_index(levels) if levels else frame, path.name)


def read_stata(path: Path, options: FileOptions, expected: Expected) -> Table:
    try:
        frame = pd.read_stata(io.BytesIO(read_bytes(path, MOST_STRUCTURED_BYTES)))
    except (struct.error, KeyError, IndexError, MemoryError, StopIteration):
        raise InputError(f"{path.name} cannot be read as a Stata file.") from None
    return frame_table(frame, path.name)
