import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra import numpy as arrays

import mlcore


def apply(name, X, **parameters):
    return mlcore.component("features", name, **parameters).fit_transform(X)


def plain_rowcol(ink):
    return [sum(line) for line in (*ink, *ink.T)]


def plain_edges(ink):
    sides = (ink, ink[:, ::-1], ink.T, ink.T[:, ::-1])
    return [list(line).index(True) if any(line) else 0 for side in sides for line in side]


def test_edges_of_a_short_vertical_stroke():
    image = np.zeros((1, 6, 6))
    image[0, 1:5, 3] = 1
    assert apply("edges", image).reshape(4, 6).tolist() == [
        [0, 3, 3, 3, 3, 0],
        [0, 2, 2, 2, 2, 0],
        [0, 0, 0, 1, 0, 0],
        [0, 0, 0, 1, 0, 0],
    ]


def test_profiles_of_mnist(mnist_path):
    data = mlcore.component("dataset", "mnist", path=mnist_path)
    counts, edges = (apply(name, data.X, data=data) for name in ("rowcol", "edges"))
    assert " ".join(map(str, counts[0])) == (
        "0 0 0 0 0 12 16 16 11 9 5 4 4 6 6 6 5 4 7 8 9 10 10 10 8 0 0 0 "
        "0 0 0 0 2 2 3 5 8 9 10 12 14 15 15 13 13 14 10 8 5 3 3 2 0 0 0 0"
    )
    assert edges[-1].tolist() == plain_edges(data.X[-1].reshape(28, 28) > 0)
    assert counts.dtype == edges.dtype == np.uint8


@pytest.mark.parametrize(("name", "plain"), [("rowcol", plain_rowcol), ("edges", plain_edges)])
@given(
    images=arrays.arrays(
        st.sampled_from([np.uint8, np.int16, np.float32, np.float64]),
        arrays.array_shapes(min_dims=3, max_dims=3, max_side=6),
        elements=st.integers(0, 3),
    ),
    threshold=st.sampled_from([-1, -0.5, 0, 1.5, 2, 1000]),
)
def test_profiles_equal_a_plain_loop(name, plain, images, threshold):
    expected = [plain(image.astype(float) > threshold) for image in images]
    assert apply(name, images, threshold=threshold).tolist() == expected
    flat = images.reshape(len(images), -1)
    assert apply(name, flat, threshold=threshold, image_shape=images.shape[1:]).tolist() == expected


@pytest.mark.parametrize(("name", "plain"), [("rowcol", plain_rowcol), ("edges", plain_edges)])
@pytest.mark.parametrize("width", [255, 256, 300])
def test_long_lines_do_not_overflow(name, plain, width):
    image = np.zeros((3, width), np.uint8)
    image[0], image[1, -1] = 1, 1
    assert apply(name, image[None])[0].tolist() == plain(image > 0)


def test_without_a_dataset_flat_images_must_be_square():
    assert apply("rowcol", np.ones((2, 9))).shape == (2, 6)
    with pytest.raises(mlcore.InputError, match="10 columns do not make an image"):
        apply("rowcol", np.ones((2, 10)))


def test_output_columns_are_named_by_side():
    step = mlcore.component("features", "edges").fit(np.ones((1, 1, 2)))
    assert " ".join(step.get_feature_names_out()) == "left0 right0 top0 top1 bottom0 bottom1"


@pytest.mark.parametrize("name", ["rowcol", "edges"])
def test_a_table_is_refused_even_with_a_square_number_of_columns(name):
    with pytest.raises(mlcore.InputError, match=f"features={name} needs images"):
        mlcore.component("features", name, data=mlcore.component("dataset", "iris"))
