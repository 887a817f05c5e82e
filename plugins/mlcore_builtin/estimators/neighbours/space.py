"""The rows of one search, and the one exact measure by which every method ranks them."""

import math

import numkong
import numpy as np

from mlcore import Array
from mlcore_builtin.estimators.neighbours.workers import Workers, spans

_CACHED_BYTES = 2**19
# Wider rows could overflow the byte kernels' 32-bit sums.
_MOST_BYTE_COLUMNS = 2**15
# Values whose peak is outside these powers of two could overflow or vanish when squared.
_SAFE_EXPONENTS = range(-100, 480)


class Space:
    """Training rows and queries, shifted into bytes or scaled by a power of two where that helps.

    A *cost* is the squared Euclidean, or the Manhattan, distance between two such rows.
    """

    def __init__(self, train: Array, queries: Array, metric: str, workers: Workers) -> None:
        self.manhattan = metric == "manhattan"
        self.workers = workers
        self.columns: int = train.shape[1]
        parts = [train] if queries is train else [train, queries]
        low = min(float(part.min()) for part in parts)
        high = max(float(part.max()) for part in parts)
        self.peak = max(-low, high)
        """No value is larger in magnitude."""

        fits_bytes = high - low < 256 and self.peak < 2**53 and self.columns <= _MOST_BYTE_COLUMNS
        self.in_bytes = fits_bytes and all(map(_is_whole, parts))
        if self.in_bytes:
            parts, self.peak = [_as_bytes(part, low) for part in parts], 255.0
        elif (exponent := math.frexp(self.peak)[1]) not in _SAFE_EXPONENTS:
            shift = _SAFE_EXPONENTS[-1] - exponent
            parts = [np.ldexp(part, shift, dtype=np.float64) for part in parts]
            self.peak = math.ldexp(self.peak, shift)
        self.train, self.queries = parts[0], parts[-1]

    @property
    def rounding(self) -> float:
        """Two float64 evaluations of a cost differ by less than this share of it."""
        return (self.columns + 8) * 2.0**-50

    def distances(self, costs: Array) -> Array:
        return costs if self.manhattan else np.sqrt(costs)

    def measure(self, queries: Array, asking: Array, rows: Array) -> Array:
        """The cost from `queries[asking[i]]` to training row `rows[i]`, for each `i`."""
        costs = np.empty(len(rows))
        kernel = self._between_bytes if self.in_bytes else self._between_floats
        step = max(1, _CACHED_BYTES // (self.columns * (1 if self.in_bytes else 8)))
        for start in range(0, len(rows), step):
            span = slice(start, start + step)
            costs[span] = kernel(queries.take(asking[span], 0), self.train.take(rows[span], 0))
        return costs

    def _between_floats(self, left: Array, right: Array) -> Array:
        gaps = np.subtract(left, right, dtype=np.float64)
        terms = np.abs(gaps, out=gaps) if self.manhattan else np.square(gaps, out=gaps)
        # Unlike a BLAS product, this rounds a pair the same whatever is measured beside it.
        costs: Array = terms.sum(axis=1)
        return costs

    def _between_bytes(self, left: Array, right: Array) -> Array:
        if not self.manhattan:
            return np.asarray(numkong.sqeuclidean(left, right))
        gaps = np.maximum(left, right)
        gaps -= np.minimum(left, right, out=left)
        return np.asarray(numkong.dot(gaps, np.ones(self.columns, np.uint8)))


def _is_whole(rows: Array) -> bool:
    if rows.dtype.kind != "f":
        return True
    blocks = (rows[span] for span in spans(len(rows), _CACHED_BYTES // rows[0].nbytes))
    return all((np.rint(block) == block).all() for block in blocks)


def _as_bytes(rows: Array, low: float) -> Array:
    if low == 0:
        return rows.astype(np.uint8, copy=False)
    shifted = np.empty(rows.shape, np.uint8)
    return np.subtract(rows, low, out=shifted, dtype=np.float64, casting="unsafe")
