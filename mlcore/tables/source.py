"""A file's bytes and text, within the limits, and what its reader is told to expect."""

import bz2
import gzip
import io
import lzma
import re
import zipfile
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Self, TextIO

import chardet
import numpy as np

from mlcore.errors import InputError, listing
from mlcore.tables.limits import check_bytes

FORMATS = "delimited text such as CSV, Excel, OpenDocument, Parquet, JSON, ARFF, Stata and LIBSVM"
_DECOMPRESSORS: dict[str, Callable[..., Any]] = {
    ".gz": gzip.open,
    ".bz2": bz2.open,
    ".xz": lzma.open,
    ".zip": lambda path: zipfile.Path(path, _only_member(path)).open("rb"),
}
# Among all encodings, a few accented letters are too little to tell the code pages apart.
_ENCODINGS = ("ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "cp1252")
_BLOCK = 2**24


@dataclass(frozen=True)
class Expected:
    """What is known about a table before it is read."""

    spelled: Callable[[Sequence[str]], set[str]]
    """Given the columns' names, those whose cells must keep their spelling, such as 01."""
    names: Sequence[str] = ()
    values: frozenset[str] = frozenset()
    """Labels and categories, which show that a row is no header."""
    decimal: str | None = None


def format_suffix(path: Path) -> str:
    """The extension that names the format: `.csv` for `iris.CSV.gz`."""
    if path.suffix.lower() == ".zip":
        return Path(_only_member(path)).suffix.lower()
    is_compressed = path.suffix.lower() in _DECOMPRESSORS
    return (Path(path.stem) if is_compressed else path).suffix.lower()


def _only_member(path: Path) -> str:
    with zipfile.ZipFile(path) as archive:
        # macOS adds hidden files of its own.
        files = [f for f in archive.filelist if not re.search(r"/$|(^|/)\.[^/]*$", f.filename)]
    if len(files) != 1:
        names = listing(file.filename for file in files) or "nothing"
        raise InputError(f"{path.name} holds {names}. Unpack it, and give the path of one table.")
    if files[0].flag_bits & 1:
        raise InputError(f"{path.name} needs a password. Unpack it first.")
    return files[0].filename


def read_bytes(path: Path, most: int) -> bytes:
    check_bytes(path.name, path.stat().st_size, most)
    decompress = _DECOMPRESSORS.get(path.suffix.lower())
    if decompress is None:
        return path.read_bytes()
    with decompress(path) as file:
        # Measured before any of it is kept, so that a refusal costs no memory.
        while file.read(_BLOCK):
            check_bytes(path.name, file.tell(), most)
        file.seek(0)
        return bytes(file.read())


@dataclass(frozen=True)
class TextFile:
    name: str
    encoding: str
    content: Path | bytes
    """The path where pandas can read it directly, which it does in parallel."""
    line_ends: int
    has_spaces: bool

    @classmethod
    def read(cls, path: Path, encoding: str | None, most: int) -> Self:
        data = read_bytes(path, most)
        if encoding is None:
            found = chardet.detect(data, max_bytes=len(data) + 1, include_encodings=_ENCODINGS)
            encoding = (found["encoding"] or "ascii").lower().replace("ascii", "utf-8")
        try:
            io.TextIOWrapper(io.BytesIO(), encoding)
        except LookupError:
            raise InputError(f"encoding={encoding} is unknown; try utf-8 or cp1252.") from None
        is_plain = path.is_file() and path.suffix.lower() not in _DECOMPRESSORS
        # pandas miscounts the rows to skip when they end in a lone carriage return.
        is_plain = is_plain and not re.search(rb"\r[^\n]", data[: 2**16])
        file = cls(
            path.name, encoding, path if is_plain else data, _count_line_ends(data), b" " in data
        )
        is_wide = encoding.lower().replace("-", "").startswith(("utf16", "utf32"))
        if b"\0" in data and (not is_wide or any("\0" in line for line in file.lines())):
            raise InputError(
                f"{path.name} holds NUL characters, so it is not text. The formats that are read "
                f"are {FORMATS}."
            )
        return file

    def open(self) -> TextIO:
        if isinstance(self.content, Path):
            return self.content.open(encoding=self.encoding)
        return io.TextIOWrapper(io.BytesIO(self.content), self.encoding)

    def lines(self) -> Iterator[str]:
        with self.open() as text:
            yield text.readline().removeprefix("\ufeff")
            yield from text


def _count_line_ends(data: bytes) -> int:
    end = ord("\n" if b"\n" in data else "\r")
    codes = np.frombuffer(data, np.uint8)
    return sum(
        int(np.count_nonzero(codes[i : i + _BLOCK] == end)) for i in range(0, len(data), _BLOCK)
    )
