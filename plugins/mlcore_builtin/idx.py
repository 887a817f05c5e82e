"""Reading IDX files, the format of MNIST and its relatives."""

import math
import struct
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO

import numpy as np
from isal import igzip, isal_zlib  # unpacks MNIST five times as fast as the standard library

import mlcore

_MOST_BYTES = 1_000_000_000
_GZIP = b"\x1f\x8b"
_UNSIGNED_BYTES = 0x0800


def read_folder(folder: Path, target: str) -> mlcore.Dataset:
    """The training part, then the test part, from the folder's four files."""
    train_images, train_labels = _read_part(folder, "train")
    test_images, test_labels = _read_part(folder, "t10k")
    if train_images.shape[1:] != test_images.shape[1:]:
        raise mlcore.InputError(
            f"path={folder}: the training images are {_spell(train_images.shape[1:])} pixels but "
            f"the test images {_spell(test_images.shape[1:])}. Give the files of one dataset."
        )
    return mlcore.make_dataset(
        np.concatenate([train_images, test_images]),
        np.concatenate([train_labels, test_labels]),
        task="classification",
        target=target,
        image_scale=256,
        is_test=np.repeat([False, True], [len(train_labels), len(test_labels)]),
    )


def _read_part(folder: Path, part: str) -> tuple[mlcore.Array, mlcore.Array]:
    images = _read_array(folder, f"{part}-images", dimensions=3)
    labels = _read_array(folder, f"{part}-labels", dimensions=1)
    if len(images) != len(labels):
        raise mlcore.InputError(
            f"path={folder}: {part}-images holds {len(images):,} images but {part}-labels "
            f"{len(labels):,} labels. Give the files of one dataset."
        )
    return images, labels


def _read_array(folder: Path, stem: str, dimensions: int) -> mlcore.Array:
    path = _find(folder, stem, dimensions)
    header = struct.Struct(f">{1 + dimensions}I")
    with _open(path) as file:
        magic, *shape = header.unpack(file.read(header.size))
        if magic != _UNSIGNED_BYTES + dimensions:
            raise _unusable(path, f"it is not a {dimensions}-dimensional IDX file of bytes")
        size = math.prod(shape)
        if not 0 < size <= _MOST_BYTES:
            raise _unusable(path, f"it claims {_spell(shape)} values, not 1 to {_MOST_BYTES:,}")
        content = file.read(size)
        # Reading to the very end is also what verifies a packed file's checksum.
        if len(content) < size or file.read(1):
            raise _unusable(path, f"it does not hold the {_spell(shape)} values that it claims")
    return np.frombuffer(content, np.uint8).reshape(shape)


def _find(folder: Path, stem: str, dimensions: int) -> Path:
    names = [f"{stem}{mark}idx{dimensions}-ubyte{end}" for end in ("", ".gz") for mark in "-."]
    try:
        present = {path.name for path in folder.iterdir() if path.is_file()}
    except OSError as error:
        raise mlcore.InputError(
            f"path={folder}: {error.strerror}. Give the folder that holds the four IDX files."
        ) from None
    for name in names:
        if name in present:
            return folder / name
    raise mlcore.InputError(f"path={folder} holds no {names[0]}, packed (.gz) or unpacked.")


@contextmanager
def _open(path: Path) -> Iterator[IO[bytes]]:
    try:
        with path.open("rb") as file:
            # Some browsers unpack a download and keep its name, so the name settles nothing.
            yield igzip.open(file) if file.peek().startswith(_GZIP) else file  # type: ignore[no-untyped-call]
    except (EOFError, struct.error):
        raise _unusable(path, "it is cut short") from None
    except (OSError, isal_zlib.error) as error:  # type: ignore[misc]
        raise _unusable(path, str(error)) from None


def _unusable(path: Path, reason: str) -> mlcore.InputError:
    return mlcore.InputError(f"{path} cannot be read: {reason}. Replace it with a fresh copy.")


def _spell(shape: list[int] | tuple[int, ...]) -> str:
    return " x ".join(f"{length:,}" for length in shape)
