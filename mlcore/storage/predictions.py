"""A run's predictions, and the two files that hold them."""

import csv
import os
import re
import zlib
from collections.abc import Mapping
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path
from typing import Any, Self, TextIO
from zipfile import BadZipFile

import numpy as np

from mlcore.dataset import Array, Task
from mlcore.errors import InputError
from mlcore.labels import as_number
from mlcore.storage.files import durable

_HEADER = ("row", "fold", "actual", "predicted")
_ARRAYS = ("probabilities", "class_scores", "group")
# Leading apostrophes are part of the pattern so that guarding can always be undone.
_FORMULA = re.compile(r"'*(?:[\t\r]|\s*(?:[=@]|[+-].*\w))", re.DOTALL)


def guard_cell(text: str) -> str:
    """Put an apostrophe before text that a spreadsheet would run as a formula."""
    return f"'{text}" if _FORMULA.match(text) and as_number(text) is None else text


def unguard_cell(cell: str) -> str:
    return cell[1:] if cell.startswith("'") and guard_cell(cell[1:]) == cell else cell


def write_csv(file: TextIO, columns: Mapping[str, Array]) -> None:
    """Write columns of labels or numbers under their names."""
    cells = [values.tolist() for values in columns.values()]
    texts = [i for i, values in enumerate(columns.values()) if values.dtype.kind in "OU"]
    guarded = {
        text: guard_cell(str(text)) for text in set(columns).union(*(cells[i] for i in texts))
    }
    for i in texts:
        cells[i] = map(guarded.__getitem__, cells[i])
    # The writer would leave a lone carriage return unquoted, and a reader would end the row there.
    has_return = any("\r" in text for text in guarded.values())
    quoting: Any = csv.QUOTE_NONNUMERIC if has_return else csv.QUOTE_MINIMAL
    writer = csv.writer(file, lineterminator="\n", quoting=quoting)
    writer.writerow(map(guarded.__getitem__, columns))
    writer.writerows(zip(*cells, strict=True))


@dataclass(frozen=True, eq=False)
class PredictionTable:
    """Arrays of one length; `actual` and `predicted` hold label texts or numbers."""

    row: Array
    fold: Array
    actual: Array
    predicted: Array
    class_scores: Array | None = None
    """A column for each of `data["classes"]`; None if the model gives only labels."""
    are_probabilities: bool = False
    group: Array | None = None
    """Where rows depend on each other, the number of each row's group or stretch of time."""

    def __len__(self) -> int:
        return len(self.row)

    def write(self, file: TextIO) -> None:
        if self.actual.dtype.kind != "f":
            write_csv(file, {name: getattr(self, name) for name in _HEADER})
            return
        shared = (
            array.astype(np.float64).tobytes() for array in (self.row, self.fold, self.actual)
        )
        file.write(_template(*shared) % tuple(self.predicted.tolist()))

    def save(self, folder: Path) -> None:
        """Write predictions.csv, and predictions.npz for what would make that long and slow."""
        with durable(folder / "predictions.csv") as text:
            self.write(text)
        scores = "probabilities" if self.are_probabilities else "class_scores"
        given = {scores: self.class_scores, "group": self.group}
        arrays: dict[str, Any] = {name: array for name, array in given.items() if array is not None}
        if not arrays:
            return
        with (folder / "predictions.npz").open("wb") as file:
            # Among many classes most scores are zero, where those of two hardly compress at all.
            has_many = self.class_scores is not None and self.class_scores.shape[1] > 2
            (np.savez_compressed if has_many else np.savez)(file, **arrays)
            file.flush()
            os.fsync(file.fileno())

    @classmethod
    def read(cls, path: Path, task: Task) -> Self:
        target = np.float64 if task == "regression" else object
        columns = np.dtype(list(zip(_HEADER, (np.intp, np.intp, target, target), strict=True)))
        try:
            with path.open(encoding="utf-8", newline="") as file:
                lines = np.loadtxt(
                    file, columns, comments=None, delimiter=",", quotechar='"', skiprows=1, ndmin=1
                )
        except (OSError, ValueError) as error:
            raise InputError(f"{path} cannot be read: {error}") from None
        if not len(lines):
            raise InputError(f"{path} cannot be read: it holds no predictions.")
        arrays = _read_arrays(path.with_suffix(".npz"), len(lines))
        arrays |= {name: _unguarded(lines[name]) for name in _HEADER}
        return cls(**arrays)


@lru_cache(maxsize=1)
def _template(*columns: bytes) -> str:
    """The file with a slot for each predicted number; the jobs of a sweep share all the rest."""
    cells = zip(*(np.frombuffer(column).tolist() for column in columns), strict=True)
    lines = (f"{row:.0f},{fold:.0f},{actual!r},%r\n" for row, fold, actual in cells)
    return ",".join(_HEADER) + "\n" + "".join(lines)


def _read_arrays(path: Path, rows: int) -> dict[str, Any]:
    if not path.is_file():
        return {}
    try:
        with path.open("rb") as file, np.load(file, allow_pickle=False) as stored:
            arrays = {name: stored[name] for name in _ARRAYS if name in stored}
    except (OSError, ValueError, EOFError, BadZipFile, zlib.error) as error:
        raise InputError(f"{path} cannot be read: {error}") from None
    if any(array.shape[:1] != (rows,) for array in arrays.values()):
        raise InputError(f"{path} cannot be read: it has other rows than predictions.csv.")
    if "probabilities" in arrays:
        arrays |= {"class_scores": arrays.pop("probabilities"), "are_probabilities": True}
    return arrays


def _unguarded(cells: Array) -> Array:
    if cells.dtype != object:
        return cells.copy()
    labels = {cell: unguard_cell(cell) for cell in set(cells)}
    return np.array([labels[cell] for cell in cells], dtype=object)
