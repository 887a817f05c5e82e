import gzip
import struct

import numpy as np
import pytest

import mlcore

IMAGES = "train-images-idx3-ubyte.gz"


def write(folder, files):
    folder.mkdir(exist_ok=True)
    for name, content in files.items():
        (folder / name).write_bytes(content)
    return folder


def load(folder, name="mnist"):
    return mlcore.component("dataset", name, path=folder)


def test_mnist_has_its_published_parts_and_labels(mnist_path):
    data = load(mnist_path)
    assert (data.X.shape, data.X.dtype) == ((70_000, 784), np.uint8)
    assert np.array_equal(data.is_test, np.arange(70_000) >= 60_000)
    counts = [5923, 6742, 5958, 6131, 5842, 5421, 5918, 6265, 5851, 5949]
    assert np.bincount(data.y[:60_000]).tolist() == counts
    distance = np.linalg.norm(data.X[60_025].astype(float) - data.X[60_029])
    assert distance == pytest.approx(3539.223, abs=1e-3)


def test_fashion_mnist_has_ten_even_classes(fashion_path):
    data = load(fashion_path, "fashion_mnist")
    assert data.schema.classes == tuple("0123456789")
    assert np.bincount(data.y[data.is_test]).tolist() == [1000] * 10


@pytest.mark.parametrize(
    ("rename", "convert"),
    [
        (str, bytes),
        (str, gzip.decompress),
        (lambda name: name.removesuffix(".gz"), gzip.decompress),
        (lambda name: name.removesuffix(".gz").replace("-idx", ".idx"), gzip.decompress),
    ],
    ids=["packed", "unpacked by a browser", "unpacked", "dotted"],
)
def test_files_are_read_packed_or_not(tmp_path, packed, images, rename, convert):
    files = {rename(name): convert(content) for name, content in packed.items()}
    data = load(write(tmp_path / "mes données [1]", files))
    assert np.array_equal(data.X, images.reshape(12, 20))
    assert data.y.tolist() == [0, 1, 2] * 4
    assert data.is_test.tolist() == [False] * 8 + [True] * 4
    assert (data.schema.image_shape, data.schema.image_scale) == ((4, 5), 256)


def test_a_changed_file_is_read_again(tmp_path, packed, idx):
    assert load(write(tmp_path, packed)).X[:8].any()
    write(tmp_path, {IMAGES: idx(np.zeros((8, 4, 5)))})
    assert not load(tmp_path).X[:8].any()


@pytest.mark.parametrize(
    ("damage", "message"),
    [
        (lambda good: b"", "cut short"),
        (lambda good: good[:-30], "cut short"),
        (lambda good: good[:-8] + b"\0\0\0\0" + good[-4:], "cannot be read"),
        (lambda good: good[:10] + b"\xff" * 50, "cannot be read"),
        (lambda good: b"<html><body>Forbidden</body></html>", "not a 3-dimensional IDX file"),
        (lambda good: gzip.decompress(good)[:-1], "does not hold the 8 x 4 x 5 values"),
        (lambda good: gzip.decompress(good) + b"\0", "does not hold the 8 x 4 x 5 values"),
        (lambda good: struct.pack(">4I", 0x803, *[2**32 - 1] * 3), "not 1 to 1,000,000,000"),
        (lambda good: struct.pack(">4I", 0x803, 0, 4, 5), "claims 0 x 4 x 5"),
    ],
)
def test_a_damaged_file_is_named(tmp_path, packed, damage, message):
    write(tmp_path, packed | {IMAGES: damage(packed[IMAGES])})
    with pytest.raises(mlcore.InputError, match=message) as caught:
        load(tmp_path)
    assert IMAGES in str(caught.value)


@pytest.mark.parametrize(
    ("shape", "message"), [((7, 4, 5), "7 images but train-labels 8"), ((8, 5, 4), "are 5 x 4")]
)
def test_files_of_different_datasets_are_refused(tmp_path, packed, idx, shape, message):
    with pytest.raises(mlcore.InputError, match=message):
        load(write(tmp_path, packed | {IMAGES: idx(np.zeros(shape))}))


def test_a_wrong_path_says_what_is_needed(tmp_path, packed):
    with pytest.raises(mlcore.InputError, match="holds no train-images-idx3-ubyte"):
        load(tmp_path)
    for path in (tmp_path / "absent", write(tmp_path, packed) / IMAGES):
        with pytest.raises(mlcore.InputError, match="Give the folder"):
            load(path)
