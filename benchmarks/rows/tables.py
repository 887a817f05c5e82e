"""Reading the user's own files."""

import sys
import tempfile
from pathlib import Path
from typing import Any

import numpy as np

import mlcore
from benchmarks import Command, Contest, Folders, Row


class WideFile:
    """MNIST's test part as a CSV: label first, no header."""

    def __init__(self, folders: Folders) -> None:
        images, labels = folders.images("mnist", "t10k")
        self.folder = tempfile.TemporaryDirectory()
        self.path = Path(self.folder.name, "mnist.csv")
        np.savetxt(self.path, np.column_stack([labels, images]), "%d", ",")

    def ours(self) -> Any:
        columns = mlcore.ColumnOptions(target=0)
        return mlcore.file_dataset(self.path, columns=columns).X

    def pandas(self) -> Any:
        import pandas as pd

        return pd.read_csv(self.path, sep=",", header=None)


def wide(folders: Folders) -> Contest:
    file = WideFile(folders)
    return Contest(
        file.ours,
        {"pandas.read_csv": file.pandas},
        lambda ours, frame: np.array_equal(ours, frame.iloc[:, 1:]),
    )


def long(folders: Folders) -> Contest:
    """Every number has all its 17 digits, which makes a file of 390 MB."""
    import pyarrow as pa
    from pyarrow import csv

    random = np.random.default_rng(0)
    columns = {f"c{i}": random.normal(size=1_000_000) for i in range(19)}
    columns["y"] = sum(columns.values()) + random.normal(size=1_000_000)
    command = Command(sys.executable, "-m", "mlcore", "dataset=table", "path=long.csv", "model=ols")
    csv.write_csv(pa.table(columns), Path(command.folder.name, "long.csv"))
    return Contest(command, agree=None)


ROWS = [
    Row("Table, load a 10,000 x 785 CSV", wide, ratio=0.5),
    Row("Table, ols on a 1,000,000 x 20 CSV", long, megabytes=1500),
]
