from pathlib import Path
from typing import Annotated

import mlcore


def table(
    path: Annotated[Path, "delimited text, ARFF, Excel, Parquet, JSON or JSON Lines"],
    columns: mlcore.ColumnOptions,
    file: mlcore.FileOptions,
    test_path: Annotated[Path | None, "a second file, which holds the test rows"] = None,
) -> mlcore.Dataset:
    """Your own file. Whatever you leave unset is decided from the file, and printed."""
    return mlcore.file_dataset(path, test_path, file, columns)
