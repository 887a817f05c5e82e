"""Short sketches of rows, whose matrix product bounds every cost from below."""

import math
from dataclasses import dataclass

import numpy as np

from mlcore import Array
from mlcore_builtin.estimators.neighbours.cells import Boxes, cell_count
from mlcore_builtin.estimators.neighbours.space import Space
from mlcore_builtin.estimators.neighbours.spans import spans

MOST_ERROR = 0.25
"""The rounding margins are proven only while `Sketcher.error` is below this."""
# Embedded values stay near 2**30 at most, so float32 holds their squares, and what underflows
# is far below this.
_UNDERFLOW = 2.0**-90
_CACHED_VALUES = 2**17


class Embedding:
    """Maps rows to points whose squared distance is at most `scale` times the rows' cost.

    Euclidean rows are only centred and scaled. For Manhattan, each column is cut into `levels`
    intervals. Within one of width w, (a - b)**2 / w <= |a - b|, and the intervals' gaps add up.
    """

    def __init__(self, space: Space, sample: Array, levels: int, dtype: type[np.floating]) -> None:
        self.dtype = dtype
        self.precision = np.result_type(space.train, space.queries, dtype)
        exponent = math.frexp(space.peak)[1]
        self.edges: Array | None = None
        if space.manhattan:
            self.scale = math.ldexp(1, 60 - exponent)
            ends = sample.min(axis=0).astype(np.float64), sample.max(axis=0).astype(np.float64)
            self.edges = np.sort(np.linspace(*ends, levels + 1).astype(self.precision), axis=0)
            widths = np.diff(self.edges.astype(np.float64), axis=0).ravel()
            self.weights = np.sqrt(self.scale / np.maximum(widths, math.ldexp(1, exponent - 60)))
        else:
            self.scale = math.ldexp(1, 2 * (30 - exponent))
            self.weights = np.full(space.columns, math.sqrt(self.scale))
        if not -60 < exponent < 60:
            self.precision = np.dtype(np.float64)
        self.weights = self.weights.astype(self.precision)
        # A median, so that an outlier widens only its own rounding margin.
        few = self._cut(sample[:31])
        self.centre = np.sort(few, axis=0)[len(few) // 2]
        self.width = len(self.centre)

    def __call__(self, rows: Array) -> Array:
        points = self._cut(rows)
        points -= self.centre
        points *= self.weights
        return points.astype(self.dtype, copy=False)

    def _cut(self, rows: Array) -> Array:
        values = rows.astype(self.precision)
        if self.edges is None:
            return values
        cut: Array = np.maximum(values[:, None], self.edges[:-1])
        return np.minimum(cut, self.edges[1:], out=cut).reshape(len(rows), -1)


def principal_axes(points: Array, count: int) -> Array:
    """Orthonormal columns that hold much of the points' length, the best first.

    They only need to be orthonormal for the bounds to hold, so rough ones will do.
    """
    points = points / max(np.abs(points).max(), np.float32(1e-30))
    axes = points.T @ (points @ points[:count].T)
    axes = np.linalg.qr(axes.astype(np.float64)).Q
    along = points @ axes.astype(np.float32)
    turned: Array = axes @ np.linalg.eigh((along.T @ along).astype(np.float64))[1][:, ::-1]
    return turned.astype(np.float32)


@dataclass(frozen=True)
class Sketcher:
    """A sketch is a point's coordinates on `axes`, the length of the rest, and its squared length.

    By Cauchy-Schwarz, two sketches' product is at least their points' product. Without `axes`, a
    sketch holds the whole point.
    """

    embedding: Embedding
    axes: Array | None = None

    @property
    def width(self) -> int:
        return self.embedding.width + 2 if self.axes is None else self.axes.shape[1] + 3

    @property
    def error(self) -> float:
        """Rounding moves a squared distance by less than this share of the two squared lengths."""
        # A sum of n products errs by at most n roundoffs of the sum of their magnitudes.
        roundoff = float(np.finfo(self.embedding.dtype).eps) / 2
        error = 2 * (self.embedding.width + self.width + 16) * roundoff
        return error if self.axes is None else error * (2 + 2 * math.sqrt(self.width))

    def __call__(self, points: Array) -> Array:
        """Rows of (coordinates, rest, squared length, 1), each rounded towards a lower bound."""
        sketches = np.empty((len(points), self.width), points.dtype)
        lengths = np.vecdot(points, points)
        if self.axes is None:
            sketches[:, :-2] = points
        else:
            along = np.matmul(points, self.axes, out=sketches[:, :-3])
            rest = lengths * (1 + self.error) + _UNDERFLOW - np.vecdot(along, along)
            sketches[:, -3] = np.sqrt(rest)
        sketches[:, -2] = lengths * (1 - self.error) - _UNDERFLOW
        sketches[:, -1] = 1
        return sketches


def as_factors(sketches: Array) -> Array:
    """Columns whose product with another sketch is |x|**2 + |y|**2 - 2 x.y."""
    factors = sketches.T.copy()
    factors[:-2] *= -2
    factors[-2:] = factors[:-3:-1]
    return factors


class Sketches:
    """Bounds from matrix products."""

    def __init__(self, space: Space, sketcher: Sketcher, k: int) -> None:
        self.sketcher = sketcher
        self.scale = sketcher.embedding.scale
        train = np.empty((len(space.train), sketcher.width), sketcher.embedding.dtype)

        def sketch(span: slice) -> None:
            train[span] = self.encode(space.train[span])

        step = max(64, _CACHED_VALUES // sketcher.embedding.width)
        list(space.workers.map(sketch, spans(len(train), step)))
        coordinates = train[:, : -2 if sketcher.axes is None else -3]
        self.boxes = Boxes(coordinates, cell_count(len(train), k))
        self.cells = self.boxes.cells
        self.factors = list(space.workers.map(lambda cell: as_factors(train[cell]), self.cells))
        self.centres = np.array([factors[:-2].mean(axis=1) / -2 for factors in self.factors])
        self.longest = np.array([factors[-1].max() for factors in self.factors])

    def encode(self, queries: Array) -> Array:
        return self.sketcher(self.sketcher.embedding(queries))

    def survey(self, encoded: Array) -> tuple[Array, Array]:
        remoteness = np.vecdot(self.centres, self.centres) - 2 * encoded[:, :-2] @ self.centres.T
        places = np.empty(remoteness.shape, np.int16)
        np.put_along_axis(places, remoteness.argsort(axis=1), np.arange(len(self.cells)), axis=1)
        lengths = self.longest[:, None] + encoded[:, -2]
        margins = 2 * self.sketcher.error * lengths + _UNDERFLOW
        return places.T.copy(), self.boxes.squared_gaps(encoded) - margins

    def table(self, cell: int, encoded: Array) -> Array:
        table: Array = encoded @ self.factors[cell]
        return table
