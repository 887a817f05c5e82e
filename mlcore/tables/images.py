"""Image files as rows of grey pixels, for a dataset or for prediction."""

import os
from collections.abc import Sequence
from itertools import compress
from pathlib import Path
from typing import Any

import numpy as np

from mlcore.arrays import make_dataset
from mlcore.dataset import Array, Dataset, Schema
from mlcore.errors import InputError, listing
from mlcore.system.progress import progress
from mlcore.tables.limits import check_cells

SUFFIXES = (".png", ".jpg", ".jpeg", ".bmp", ".gif", ".tif", ".tiff", ".webp", ".pgm", ".ppm")
# Pillow would hand other formats to outside programs, whatever the file's extension.
_FORMATS = ("PNG", "JPEG", "BMP", "GIF", "TIFF", "WEBP", "PPM")
_USUAL_SHAPE = (32, 32)
_MOST_PIXELS_UNASKED = 128 * 128
_FEWEST_MISFITS = 0.02


def image_dataset(folder: Path, image_shape: Sequence[int] | None = None) -> Dataset:
    """A subfolder for each class; or the folders `train` and `test`, each laid out so."""
    if not folder.is_dir():
        raise InputError(f"{folder}: there is no such folder. Give one with a subfolder a class.")
    if image_shape is not None and len(image_shape) != 2:
        raise InputError(f"image_shape={list(image_shape)} must be a height and a width.")
    files, others = _find_images(folder)
    places = [file.relative_to(folder).parts for file in files]
    is_test = None
    if {place[0].lower() for place in places} == {"train", "test"}:
        is_test = [place[0].lower() == "test" for place in places]
        places = [place[1:] for place in places]
    elif {"train", "test"} < {place[0].lower() for place in places}:
        raise InputError(
            f"{folder} has other images beside those in train and test. Move them into one of "
            "the two, or give the path of train alone."
        )
    if loose := [file.name for file, place in zip(files, places, strict=True) if len(place) < 2]:
        raise InputError(
            f"{folder} has images outside any class: {listing(loose, 3)}. Put each in a subfolder "
            "named after its class."
        )
    labels = [place[0] for place in places]
    if len(set(labels)) < 2:
        raise InputError(f"{folder} needs a subfolder of images for each of two classes or more.")
    sizes = {_open(file, load=False).size[::-1] for file in files}
    height, width = image_shape or _shape_for(sizes)
    scaled = "" if sizes == {(height, width)} else "scaled to "
    decisions = [
        f"{folder.name}: {len(files):,} images in {len(set(labels)):,} classes",
        f"Pixels: grey, {scaled}{height} x {width}",
    ]
    if others:
        decisions.append(
            f"Files left out, not being images: {listing((file.name for file in others), 5)}"
        )
    return make_dataset(
        _read_grey(files, (height, width)),
        np.array(labels, dtype=object),
        task="classification",
        target="class",
        image_scale=256,
        is_test=is_test,
        unused={"file": np.array([file.relative_to(folder).as_posix() for file in files], object)},
        decisions=decisions,
    )


def image_files(data: Any) -> list[Path]:
    """The images that a path or a list of paths names; none if it is anything else."""
    items = data if isinstance(data, list | tuple) else [data]
    if not all(isinstance(item, str | os.PathLike) and item for item in items):
        return []
    paths = [Path(os.path.expanduser(item)) for item in items]  # noqa: PTH111
    is_image = {path: path.suffix.lower() in SUFFIXES for path in paths}
    if not all(is_image[path] or os.path.isdir(path) for path in paths):  # noqa: PTH112
        return []
    return [
        file for path in paths for file in ([path] if is_image[path] else _find_images(path)[0])
    ]


def image_rows(
    files: Sequence[Path], schema: Schema, ranges: Array | None
) -> tuple[Array, list[str]]:
    """The images in the size and brightness of training, and notes on what that took.

    `ranges` holds each pixel's least and greatest training value.
    """
    if not schema.image_shape:
        raise InputError(
            f"{files[0].name} is an image, but the model was trained on a table. Give a table, "
            "or if its columns are pixels, train it again with image_shape=."
        )
    X = _read_grey(files, schema.image_shape).reshape(len(files), -1)
    white = 255.0
    if schema.image_scale != 256:
        white = schema.image_scale or (white if ranges is None else float(ranges.max()))
        X = X / 255 * white
    if ranges is None:
        return X, []
    # People draw in black on white, while MNIST and its like are white on black.
    negative = (white - X).astype(X.dtype)
    misfits = [((rows < ranges[0]) | (rows > ranges[1])).mean(axis=1) for rows in (X, negative)]
    is_negative = misfits[0] > np.maximum(_FEWEST_MISFITS, 3 * misfits[1])
    if not is_negative.any():
        return X, []
    names = listing((file.name for file in compress(files, is_negative)), 5)
    note = f"Black and white were swapped, to match the training images, in: {names}."
    return np.where(is_negative[:, None], negative, X), [note]


def _find_images(folder: Path) -> tuple[list[Path], list[Path]]:
    """The images at any depth, in order of name, and the other files. Hidden ones are neither."""
    # A class's folder may be a link, which rglob does not enter.
    below = (path for top in folder.iterdir() for path in (top, *top.rglob("*")))
    visible = sorted(
        path
        for path in below
        if path.is_file() and not any(p.startswith(".") for p in path.relative_to(folder).parts)
    )
    images = [path for path in visible if path.suffix.lower() in SUFFIXES]
    if not images:
        raise InputError(f"{folder} is a folder without images ({listing(SUFFIXES)}).")
    return images, [path for path in visible if path.suffix.lower() not in SUFFIXES]


def _shape_for(sizes: set[tuple[int, ...]]) -> tuple[int, int]:
    height, width = min(sizes)
    is_usable = len(sizes) == 1 and height * width <= _MOST_PIXELS_UNASKED
    return (height, width) if is_usable else _USUAL_SHAPE


def _read_grey(files: Sequence[Path], shape: tuple[int, int]) -> Array:
    from PIL import Image

    check_cells("The set of images", len(files), shape[0] * shape[1])
    pixels = np.empty((len(files), *shape), np.uint8)
    for row, file in enumerate(progress(files, "Reading images")):
        image = _open(file)
        if image.mode.startswith("I"):
            # Pillow's own conversion would cut 16 bits off at 255.
            image = Image.fromarray((np.asarray(image) // 257).astype(np.uint8))
        elif image.has_transparency_data:
            paper = Image.new("RGBA", image.size, "white")
            image = Image.alpha_composite(paper, image.convert("RGBA"))
        pixels[row] = image.convert("L").resize(shape[::-1], Image.Resampling.BILINEAR)
    return pixels


def _open(file: Path, load: bool = True) -> Any:
    """The image the right way up; without `load`, only its size is read."""
    from PIL import Image, ImageOps

    try:
        with Image.open(file, formats=_FORMATS) as image:
            return ImageOps.exif_transpose(image) if load else image
    except FileNotFoundError:
        raise InputError(f"{file}: there is no such file.") from None
    except (OSError, ValueError, SyntaxError, Image.DecompressionBombError) as error:
        raise InputError(f"{file} cannot be read as an image: {error}") from None
