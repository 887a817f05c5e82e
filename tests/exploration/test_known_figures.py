"""Figures worked out separately with NumPy."""

import numpy as np
import pytest

import mlcore

FIRST_600 = ("part=train", "take=600", "sample=first")


@pytest.fixture
def mnist(mnist_path):
    return lambda *overrides: mlcore.explore("dataset=mnist", *overrides, path=mnist_path)


def numbers(text):
    return [int(word) for word in text.split()]


def test_edges_of_a_vertical_stroke():
    image = np.zeros((1, 6, 6))
    image[0, 1:5, 3] = 1
    (row,) = mlcore.explore("features=edges", rows=0, data=(image, ["stroke"])).rows
    assert row["values"] == numbers("0 3 3 3 3 0  0 2 2 2 2 0  0 0 0 1 0 0  0 0 0 1 0 0")


def test_rowcol_of_the_first_digit(mnist):
    assert mnist(*FIRST_600, "features=rowcol", "rows=0").rows[0]["values"] == numbers(
        "0 0 0 0 0 12 16 16 11 9 5 4 4 6 6 6 5 4 7 8 9 10 10 10 8 0 0 0 "
        "0 0 0 0 2 2 3 5 8 9 10 12 14 15 15 13 13 14 10 8 5 3 3 2 0 0 0 0"
    )


def test_the_uci_iris_differs_in_two_rows():
    def values(variant):
        pages = (mlcore.explore(variant=variant, rows=range(n, n + 50)) for n in (0, 50, 100))
        return [row["values"] for page in pages for row in page.rows]

    uci, fisher = values("uci"), values("sklearn")
    differing = {row: uci[row] for row in range(150) if uci[row] != fisher[row]}
    assert differing == {34: [4.9, 3.1, 1.5, 0.1], 37: [4.9, 3.1, 1.5, 0.1]}


def test_iris_means_and_population_deviations(cli):
    (found,) = cli.json("explore", "variant=uci")
    spreads = [column[key] for column in found["columns"] for key in ("mean", "deviation")]
    assert spreads == pytest.approx(
        [5.843333, 0.825301, 3.054, 0.432147, 3.758667, 1.758529, 1.198667, 0.760613], abs=1e-6
    )
    by_class = found["columns"][2]["by_class"]
    assert [own[key] for own in by_class.values() for key in ("mean", "deviation")] == (
        pytest.approx([1.464, 0.171767, 4.26, 0.465188, 5.552, 0.546348], abs=1e-6)
    )
    setosa = by_class["setosa"]
    assert (setosa["low"], setosa["high"]) == pytest.approx((1.292233, 1.635767), abs=1e-6)
    assert found["ranking"][0] == "petal_length"


def test_mnist_labels_before_and_after_sampling(mnist):
    found = mnist(*FIRST_600)
    before = [label["rows_before"] for label in found.labels.values()]
    assert before == [5923, 6742, 5958, 6131, 5842, 5421, 5918, 6265, 5851, 5949]
    after = [label["rows"] for label in found.labels.values()]
    assert after == [58, 79, 64, 59, 59, 51, 54, 62, 49, 65]
    assert found.labels["1"]["share"] == 79 / 600
    assert found.labels["1"]["share_before"] == 6742 / 60000
    assert found.parts["train"] == {"loaded": 60000, "selected": 600}
    assert found.parts["test"] == {"loaded": 10000, "selected": 0}


@pytest.mark.parametrize(("features", "nearest"), [("raw", 321), ("binarized", 10)])
def test_the_images_nearest_to_and_farthest_from_the_mean_3(mnist, features, nearest):
    images = mnist(*FIRST_600, f"features={features}", "focus=3").images
    threes, nines = images["from_focus_mean"]["3"], images["from_focus_mean"]["9"]
    rows = threes["nearest"]["row"], threes["farthest"]["row"], nines["nearest"]["row"]
    assert rows == (nearest, 111, 346)
    assert images["from_own_mean"]["3"] == threes


def test_distances_between_mnist_test_rows(mnist):
    found = mnist("part=test", "rows=60025,60029,60031,60034")
    assert [pair["distance"] for pair in found.distances] == pytest.approx(
        [3539.223, 3556.420, 3223.207, 1171.829, 2531.003, 2515.560], abs=0.001
    )
    assert found.distances[3]["rows"] == [60029, 60031]
    assert "3556.420" in str(found)


@pytest.mark.parametrize("features", ["raw", "binarized"])
def test_pixel_406_tells_0_from_1(mnist, features):
    images = mnist("part=test", "focus=0,1", f"features={features}").images
    assert images["difference"]["largest"] == {"pixel": 406, "row": 14, "column": 14, "count": 1113}


def test_an_image_as_text_has_four_shades():
    image = np.array([[[0, 63, 64, 127], [128, 191, 192, 255]]], np.uint8)
    found = mlcore.explore(data=(image, ["a"]), rows=0)
    assert found.rows[0]["text"] == ["  ..", "**##"]
    assert "  ..\n**##" in str(found)


def test_uniform_points_concentrate_as_dimensions_grow():
    curve = mlcore.explore().concentration["uniform"][0]
    ratios = dict(zip(curve["dimensions"], curve["ratios"], strict=True))
    assert curve["points"] == 1000
    assert ratios[1] == pytest.approx(0.0007, abs=0.0001)
    assert (ratios[51], ratios[501]) == pytest.approx((0.60, 0.85), abs=0.01)
