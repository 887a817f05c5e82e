"""Image files, and tables whose columns are pixels."""

import gzip
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from PIL import Image, ImageOps
from sklearn.datasets import load_digits

import mlcore
from support import run

DIGITS = load_digits()
IMAGES, LABELS = (DIGITS.images[:60] * 255 / 16).round().astype(np.uint8), DIGITS.target[:60]


def save(image, path):
    Path(path).parent.mkdir(parents=True, exist_ok=True)
    (image if isinstance(image, Image.Image) else Image.fromarray(image)).save(path)


def images(path="pics", **options):
    return mlcore.component("dataset", "images", path=path, **options)


@pytest.fixture
def folder():
    for row, (image, label) in enumerate(zip(IMAGES, LABELS, strict=True)):
        save(image, f"pics/{label}/{row:02}.png")


def test_a_folder_gives_its_images_by_class(folder):
    Path("pics/3/.DS_Store").touch(), Path("pics/readme.txt").touch()
    data, order = images(), np.argsort(LABELS, kind="stable")
    np.testing.assert_array_equal(data.X, IMAGES[order].reshape(60, -1))
    assert data.y.tolist() == LABELS[order].tolist()
    assert data.decisions[-1] == "Files left out, not being images: readme.txt"
    assert images(image_shape=[4, 6]).schema.image_shape == (4, 6)


def test_train_and_test_folders_are_the_parts():
    for name in ("train/a", "train/b", "test/a"):
        save(IMAGES[0], f"pics/{name}/1.png")
    assert images().is_test.tolist() == [True, False, False]


def test_colour_depth_and_transparency_give_the_same_grey():
    grey = IMAGES[0]
    save(np.dstack([grey] * 3), "pics/a/colour.bmp")
    save(grey.astype(np.uint16) * 257, "pics/a/deep.png")
    save(np.dstack([0 * grey, 255 - grey]), "pics/b/ink.png")
    assert (grey.ravel() == images().X).all()


@pytest.mark.parametrize(
    ("name", "message"), [("loose.png", "outside any class"), ("3/x.png", r"x\.png cannot be read")]
)
def test_a_stray_or_broken_image_is_named(folder, name, message):
    Path("pics", name).touch()
    with pytest.raises(mlcore.InputError, match=message):
        images()


def test_image_files_are_predicted_one_at_a_time_or_by_folder(folder):
    result = run("dataset=images", "path=pics", "k=1", "save=true")
    assert mlcore.predict(result, "pics/3/03.png").tolist() == ["3"]
    assert mlcore.predict(result, "pics").tolist() == sorted(LABELS.astype(str))
    with pytest.raises(mlcore.InputError, match="is an image, but the model"):
        mlcore.predict(run("save=true"), "pics/3/03.png")


def test_an_image_takes_the_size_brightness_and_ink_of_training(capsys):
    for row in range(10):
        large = Image.fromarray(IMAGES[row]).resize((80, 80), Image.Resampling.NEAREST)
        save(ImageOps.invert(large) if row % 2 else large, f"new/{row}.png")
    predicted = mlcore.predict(run("dataset=digits", "k=1", "save=true"), "new")
    assert predicted.astype(int).tolist() == LABELS[:10].tolist()
    assert "in: 1.png, 3.png, 5.png, 7.png, 9.png." in capsys.readouterr().err


@pytest.mark.parametrize("reading", ["image_shape=[28,28]", "target=0"])
def test_a_pixel_has_its_name_in_a_table_with_the_label_first(mnist_path, reading):
    def unpack(name, offset):
        packed = (mnist_path / f"t10k-{name}-ubyte.gz").read_bytes()
        return np.frombuffer(gzip.decompress(packed), np.uint8, offset=offset)

    rows = np.c_[unpack("labels-idx1", 8), unpack("images-idx3", 16).reshape(-1, 784)]
    frame = pd.DataFrame(rows[rows[:, 0] < 2])
    frame.to_csv("m.csv", header=False, index=False)
    rule = ["model=rule", "rules=x406 > 128 -> 1; 0", "evaluator=resub", "save=true"]
    result = run("dataset=table", "path=m.csv", reading, *rule)
    assert result.score == 2093 / 2115
    for new in (frame[:50], frame[:50].drop(columns=0), frame[:50].to_numpy()[:, 1:]):
        assert list(map(str, mlcore.predict(result, new))) == list(
            result.predictions.predicted[:50]
        )
    former = mlcore.component("dataset", "table", path="m.csv", target=0, names=[])
    assert former.schema.columns[0] == "x1"
