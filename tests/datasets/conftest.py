import gzip
import struct

import numpy as np
import pytest


@pytest.fixture
def idx():
    """Turn an array into the bytes of an IDX file."""

    def encode(array):
        array = np.asarray(array, np.uint8)
        return (
            struct.pack(f">{1 + array.ndim}I", 0x0800 + array.ndim, *array.shape) + array.tobytes()
        )

    return encode


@pytest.fixture
def images():
    return np.random.default_rng(0).integers(0, 256, (12, 4, 5), np.uint8)


@pytest.fixture
def packed(idx, images):
    """The four files of a dataset with eight training and four test images, by name."""
    labels = np.arange(12) % 3
    arrays = {
        "train-images-idx3-ubyte.gz": images[:8],
        "train-labels-idx1-ubyte.gz": labels[:8],
        "t10k-images-idx3-ubyte.gz": images[8:],
        "t10k-labels-idx1-ubyte.gz": labels[8:],
    }
    return {name: gzip.compress(idx(array)) for name, array in arrays.items()}
