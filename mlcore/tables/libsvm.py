"""LIBSVM's sparse text, which has no extension of its own and rows such as `+1 3:0.5 7:1`."""

import io
import re
from dataclasses import replace
from itertools import islice

import numpy as np
import pandas as pd

from mlcore.tables.limits import check_cells
from mlcore.tables.source import Expected, TextFile
from mlcore.tables.table import Table, frame_table

# A value with a leading zero is the minutes of a time.
_ROW = re.compile(r"[-+]?[\d.]+(\s+\d+:(?!0\d)[-+.\deE]+)*\s*(#.*)?")
_HEAD_ROWS = 20


def is_libsvm(file: TextFile) -> bool:
    lines = (line.strip() for line in islice(file.lines(), _HEAD_ROWS))
    rows = [line for line in lines if line and not line.startswith("#")]
    return any(":" in row for row in rows) and all(map(_ROW.fullmatch, rows))


def read_libsvm(file: TextFile, expected: Expected) -> Table:
    from sklearn.datasets import load_svmlight_file

    X, y = load_svmlight_file(io.BytesIO("".join(file.lines()).encode()), zero_based=True)
    check_cells(file.name, *X.shape)
    first = 0 if 0 in X.indices else 1
    names = [f"x{index}" for index in range(first, X.shape[1])]
    columns = dict(zip(names, X[:, first:].toarray().T, strict=True))
    # The format leaves zeros out, and so may leave out a whole column that training had.
    zeros = {name: np.zeros(len(y)) for name in expected.names if re.fullmatch(r"x\d+", name)}
    frame = pd.DataFrame({**zeros, **columns, "label": y})
    return replace(frame_table(frame, file.name), reading=["LIBSVM"])
