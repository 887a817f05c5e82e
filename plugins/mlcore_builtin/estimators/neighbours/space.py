"""The rows of one search, and the one exact measure by which every method ranks them."""

import math
from collections.abc import Callable
from typing import NamedTuple

import numkong
import numpy as np

import mlcore
from mlcore import Array
from mlcore_builtin.estimators._threads import Workers
from mlcore_builtin.estimators.neighbours.spans import spans

_CACHED_BYTES = 2**19
# Wider rows could overflow the byte kernels' 32-bit sums.
_MOST_BYTE_COLUMNS = 2**15
# Values outside these powers of two could overflow or vanish when squared.
_SAFE_EXPONENTS = range(-450, 480)
_LEAST_PEAK = 2.0**-100


class _Kernel(NamedTuple):
    between: Callable[[Array, Array], Array]
    """The cost of each pair of packed rows. It may overwrite them."""
    bytes_per_column: float
    pack: Callable[[Array], Array] = np.asarray


class Space:
    """Training rows and queries, shifted into bytes or scaled by a power of two where that helps.

    A *cost* is the squared Euclidean, or the Manhattan, distance between two such rows.
    """

    def __init__(self, train: Array, queries: Array, metric: str, workers: Workers) -> None:
        self.manhattan = metric == "manhattan"
        self.workers = workers
        self.columns: int = train.shape[1]
        parts = [train] if queries is train else [train, queries]
        blocks = [block for part in parts for block in _blocks(part)]
        ends = np.array([(block.min(), block.max()) for block in blocks], np.float64)
        low, high = float(ends.min()), float(ends.max())
        self.peak = max(-low, high)
        """No value is larger in magnitude."""

        kernel = _Kernel(_float_gaps if self.manhattan else _float_squares, 8)
        if high - low < 256 and self.columns <= _MOST_BYTE_COLUMNS and all(map(_is_whole, blocks)):
            parts, self.peak = [_as_bytes(part, low) for part in parts], high - low
            kernel = _Kernel(_byte_gaps if self.manhattan else _byte_squares, 1)
            if self.peak <= 1:
                kernel = _Kernel(_bit_gaps, 1 / 8, lambda rows: np.packbits(rows, axis=1))
        elif not _LEAST_PEAK < self.peak < 2.0 ** _SAFE_EXPONENTS[-1]:
            parts, self.peak = _rescaled(parts, self.peak)
        self.train, self.queries = parts[0], parts[-1]
        self.row_bytes = math.ceil(kernel.bytes_per_column * self.columns)
        self._kernel = kernel
        self._packed = kernel.pack(self.train)

    @property
    def rounding(self) -> float:
        """Two float64 evaluations of a cost differ by less than this share of it."""
        return (self.columns + 8) * 2.0**-50

    def distances(self, costs: Array) -> Array:
        return costs if self.manhattan else np.sqrt(costs)

    def measure(self, queries: Array, asking: Array, rows: Array) -> Array:
        """The cost from `queries[asking[i]]` to training row `rows[i]`, for each `i`."""
        packed = self._kernel.pack(queries)
        costs = np.empty(len(rows))
        for span in spans(len(rows), _CACHED_BYTES // self.row_bytes):
            left, right = packed.take(asking[span], axis=0), self._packed.take(rows[span], axis=0)
            costs[span] = self._kernel.between(left, right)
        return costs


# Unlike a BLAS product, NumPy's sum rounds a pair the same whatever is measured beside it.
def _float_squares(left: Array, right: Array) -> Array:
    gaps = left.astype(np.float64, copy=False)
    gaps -= right
    return np.asarray(np.square(gaps, out=gaps).sum(axis=1))


def _float_gaps(left: Array, right: Array) -> Array:
    gaps = left.astype(np.float64, copy=False)
    gaps -= right
    return np.asarray(np.abs(gaps, out=gaps).sum(axis=1))


def _byte_squares(left: Array, right: Array) -> Array:
    return np.asarray(numkong.sqeuclidean(left, right))


def _byte_gaps(left: Array, right: Array) -> Array:
    gaps = np.maximum(left, right)
    gaps -= np.minimum(left, right, out=left)
    return np.asarray(numkong.dot(gaps, np.ones(gaps.shape[1], np.uint8)))


def _bit_gaps(left: Array, right: Array) -> Array:
    return np.asarray(numkong.hamming(left, right, "uint1"))


def _blocks(rows: Array) -> list[Array]:
    """Pieces that stay in the cache from one pass over them to the next."""
    return [rows[span] for span in spans(len(rows), _CACHED_BYTES // rows[0].nbytes)]


def _is_whole(rows: Array) -> bool:
    return rows.dtype.kind != "f" or bool((np.rint(rows) == rows).all())


def _as_bytes(rows: Array, low: float) -> Array:
    if low == 0:
        return rows.astype(np.uint8, copy=False)
    shifted = np.empty(rows.shape, np.uint8)
    np.subtract(rows, low, out=shifted, dtype=np.float64, casting="unsafe")
    return shifted


def _rescaled(parts: list[Array], peak: float) -> tuple[list[Array], float]:
    """Multiply by the power of two that leaves most room below the peak; no order changes."""
    shift = _SAFE_EXPONENTS[-1] - math.frexp(peak)[1]
    least = min(np.abs(part[part != 0], dtype=np.float64).min(initial=peak) for part in parts)
    if peak > 1 and math.frexp(least)[1] + shift not in _SAFE_EXPONENTS:
        raise mlcore.InputError(
            f"The values range in size from {least:.3g} to {peak:.3g}, too far apart to measure "
            "distances. Remove the largest, which may stand for missing values."
        )
    return [np.ldexp(part, shift, dtype=np.float64) for part in parts], math.ldexp(peak, shift)
