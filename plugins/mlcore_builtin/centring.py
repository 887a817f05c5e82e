"""Centring and measuring columns without losing digits to their offset or magnitude."""

from typing import Literal

import numpy as np

import mlcore


def centre(X: mlcore.Array, order: Literal["C", "F"] = "C") -> tuple[mlcore.Array, mlcore.Array]:
    """A float64 copy of `X` less its column means, and those means.

    A constant column becomes exactly zero, which subtracting a rounded mean would not give.
    """
    first = X[0].astype(np.float64)
    centred = np.subtract(X, first, order=order)
    rest = centred.mean(axis=0)
    centred -= rest
    return centred, first + rest


def normalise(X: mlcore.Array) -> mlcore.Array:
    """Scale each column of `X` to unit length in place; return the lengths, 0 for a zero column."""
    # Through the peak first, since the squares of 1e200 and 1e-200 do not fit a float.
    peaks = np.maximum(X.max(axis=0), -X.min(axis=0))
    X /= np.where(peaks > 0, peaks, 1)
    lengths = np.sqrt(np.einsum("ij,ij->j", X, X))
    X /= np.where(peaks > 0, lengths, 1)
    return np.asarray(peaks * lengths)
