from typing import Any, Self

import numpy as np
from scipy.ndimage import affine_transform
from sklearn.base import BaseEstimator, TransformerMixin

import mlcore


class Deskew(TransformerMixin, BaseEstimator):
    """Shear each image until its ink no longer leans, and move the ink's centre to the middle."""

    # Each image is treated alone, so mlcore transforms all rows once rather than once a fold.
    stateless = True
    # What comes out is images again, so a step such as rowcol can follow.
    keeps_image_shape = True

    def __init__(self, image_shape: tuple[int, int]) -> None:
        self.image_shape = image_shape

    def fit(self, X: Any, y: Any = None) -> Self:
        return self

    def transform(self, X: Any) -> mlcore.Array:
        images = np.asarray(X).reshape(-1, *self.image_shape)
        return np.array([_upright(image.astype(np.float32)).ravel() for image in images])


def _upright(image: mlcore.Array) -> mlcore.Array:
    ink = np.abs(image).ravel()
    if not ink.any():
        return image
    positions = np.indices(image.shape).reshape(2, -1)
    centre = np.average(positions, axis=1, weights=ink)
    (down, lean), _ = np.cov(positions, aweights=ink, bias=True)
    shear = np.array([[1, 0], [lean / down if down > 1e-9 else 0, 1]])
    middle = (np.array(image.shape) - 1) / 2
    return affine_transform(image, shear, centre - shear @ middle, order=1, mode="grid-constant")
