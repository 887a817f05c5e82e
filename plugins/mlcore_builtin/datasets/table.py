from pathlib import Path
from typing import Annotated, Literal

import mlcore


def table(
    path: Annotated[Path, "delimited text, ARFF, Excel, Parquet, JSON or JSON Lines"],
    target: Annotated[str | None, "the column to predict, by name or position; the last"] = None,
    test_path: Annotated[Path | None, "a second file, which holds the test rows"] = None,
    task: Annotated[mlcore.Task | None, "whether the target is classes or numbers"] = None,
    drop: Annotated[list[str] | None, "columns to leave out"] = None,
    keep: Annotated[list[str] | None, "columns to use although they look like ids"] = None,
    categorical: Annotated[list[str] | None, "columns to read as categories"] = None,
    missing: Annotated[
        list[str] | None, "more words that mark a gap, as word or column:word"
    ] = None,
    deduplicate: Annotated[bool, "keep only the first of identical rows"] = False,
    image_shape: Annotated[
        list[int] | None, mlcore.Parameter("height and width, if the inputs are pixels", minimum=1)
    ] = None,
    header: Annotated[bool | None, "whether the first row names the columns"] = None,
    sep: Annotated[str | None, "the separator: one character, tab or space"] = None,
    decimal: Annotated[Literal[".", ","] | None, "the decimal mark"] = None,
    encoding: Annotated[str | None, "the text encoding, such as cp1250"] = None,
    skip: Annotated[int | None, mlcore.Parameter("rows above the table", minimum=0)] = None,
    sheet: Annotated[str | None, "the sheet of a workbook; the largest"] = None,
) -> mlcore.Dataset:
    """Your own file. Whatever you leave unset is decided from the file, and printed."""
    file = mlcore.FileOptions(header, sep, decimal, encoding, skip, sheet, missing)
    columns = mlcore.ColumnOptions(
        target, task, drop or (), keep or (), categorical or (), image_shape, deduplicate
    )
    return mlcore.file_dataset(path, test_path, file, columns)
