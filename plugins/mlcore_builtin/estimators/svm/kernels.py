"""Kernels as matrix products."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

import numpy as np

import mlcore
from mlcore import Array
from mlcore_builtin.estimators._threads import blas_threads_for

from . import memory
from .problem import Solution

# Smaller values change nothing, and would lead to slow subnormal arithmetic.
_LEAST_EXPONENT = -80.0
# With fewer columns, mirroring half of a symmetric product costs more than computing it.
_SYMMETRY_PAYS = 200


@dataclass(frozen=True)
class Kernel:
    name: str
    gamma: float
    degree: int
    coef0: float

    @property
    def is_linear(self) -> bool:
        return self.name == "linear"

    @property
    def is_convex(self) -> bool:
        """Whether training has one optimum, so that every solver finds the same model."""
        return self.name != "sigmoid" and (self.name != "poly" or self.coef0 >= 0)

    def origin(self, X: Array) -> Array:
        """What to subtract from rows. Centring avoids cancellation, but changes some kernels."""
        if self.name in ("linear", "rbf") and len(X):
            return np.asarray(X.sum(axis=0, dtype=np.float64) / len(X))
        return np.zeros(X.shape[1])

    def __call__(self, left: Array, right: Array) -> Array:
        """The kernel of each row of `left` with each row of `right`, both float64."""
        matrix = self.compare(left, right)
        return self.finish(matrix, out=matrix)

    def compare(self, left: Array, right: Array) -> Array:
        """The part that no gamma changes: squared distances for rbf, else inner products."""
        if left is right and left.shape[1] < _SYMMETRY_PAYS:
            right = right.copy()
        matrix: Array = left @ right.T
        if self.name == "rbf":
            by_row, by_column = np.vecdot(left, left), np.vecdot(right, right)
            for strip in memory.strips(len(left), len(right), memory.IN_CACHE):
                cells = matrix[strip]
                cells *= -2
                cells += by_row[strip, None]
                cells += by_column
        return matrix

    def finish(self, compared: Array, out: Array) -> Array:
        """The kernel, from the result of `compare`."""
        if self.is_linear:
            return compared
        for strip in memory.strips(len(out), out.shape[1], memory.IN_CACHE):
            cells, factor = out[strip], -self.gamma if self.name == "rbf" else self.gamma
            np.multiply(compared[strip], factor, out=cells)
            if self.name == "rbf":
                np.exp(cells.clip(_LEAST_EXPONENT, 0, out=cells), out=cells)
            elif self.name == "sigmoid":
                np.tanh(cells + self.coef0, out=cells)
            else:
                # Repeated products are many times faster than `**`.
                cells[:] = math.prod([cells + self.coef0] * self.degree)
        return out

    def check_range(self, X: Array) -> None:
        """Refuse rows whose kernel values would overflow."""
        largest = max(float(X.max()), -float(X.min()))
        with np.errstate(over="ignore"):
            product = np.square(largest) * X.shape[1]
            power = self.degree if self.name == "poly" else 1
            bound = max(product, (self.gamma * product + abs(self.coef0)) ** power)
        if not bound < 1e150:
            remedy = " or a lower degree or gamma" if self.name == "poly" else ""
            raise mlcore.InputError(
                f"svm: kernel={self.name} overflows on values as large as {largest:.3g}. "
                f"Use features=standard{remedy}."
            )


@dataclass(frozen=True)
class Points:
    """Training rows seen through a kernel. Taking some of them copies nothing until needed."""

    kernel: Kernel
    origin: Array
    source: Array
    """Float64 rows less `origin`."""
    index: Array | None = None
    """Which rows of `source` these are; None for all."""
    table: Array | None = None
    """The kernel matrix of `source`, when it is worth keeping."""

    @classmethod
    def of(cls, kernel: Kernel, X: Array) -> Self:
        origin = kernel.origin(X)
        return cls(kernel, origin, X - origin)

    def __len__(self) -> int:
        return len(self.source if self.index is None else self.index)

    @property
    def columns(self) -> int:
        return int(self.source.shape[1])

    @property
    def rank(self) -> int:
        """A bound on the kernel matrix's rank: the side of the system that Newton steps solve."""
        return min(len(self), self.columns) if self.kernel.is_linear else len(self)

    @cached_property
    def vectors(self) -> Array:
        return self.source if self.index is None else self.source[self.index]

    def take(self, rows: Array) -> Self:
        return replace(self, index=rows if self.index is None else self.index[rows])

    def tabulated(self, kernels: Sequence[Kernel]) -> Iterator[Self]:
        """These points through each kernel in turn, with its matrix if that fits the budget.

        The kernels differ only in gamma. Each matrix takes the place of the one before.
        """
        if len(self) > memory.MOST_ROWS:
            yield from (replace(self, kernel=kernel) for kernel in kernels)
            return
        with blas_threads_for(len(self) ** 2 * self.columns):
            compared = self.kernel.compare(self.vectors, self.vectors)
        room = np.empty_like(compared) if len(kernels) > 1 else compared
        for kernel in kernels:
            table = kernel.finish(compared, out=room)
            yield replace(self, kernel=kernel, source=self.vectors, index=None, table=table)

    def gram(self) -> Array:
        if self.table is None:
            return self.kernel(self.vectors, self.vectors)
        return self.table if self.index is None else self.table[np.ix_(self.index, self.index)]

    def values(self, coef: Array) -> Array:
        """The kernel matrix times `coef`, at a cost that follows its non-zero entries."""
        if self.table is None:
            return self.values_at(self.vectors, coef)
        used = np.flatnonzero(coef)
        rows = used if self.index is None else self.index[used]
        values = np.zeros(len(self.table))
        for strip in memory.strips(len(rows), len(values), memory.IN_CACHE):
            values += coef[used[strip]] @ self.table[rows[strip]]
        return values if self.index is None else values[self.index]

    def values_at(self, vectors: Array, coef: Array) -> Array:
        """Decision values without the intercept, for any rows less `origin`."""
        used = np.flatnonzero(coef)
        support = self.vectors[used]
        if self.kernel.is_linear:
            return np.asarray(vectors @ (coef[used] @ support))
        parts = [vectors[strip] for strip in memory.strips(len(vectors), len(used))]
        with blas_threads_for(len(vectors) * support.size):
            return np.concatenate([self.kernel(part, support) @ coef[used] for part in parts])

    def weights(self, solution: Solution) -> Array:
        """The weight of each column, for the linear kernel."""
        if solution.weights is not None:
            return solution.weights
        used = np.flatnonzero(solution.coef)
        return np.asarray(solution.coef[used] @ self.take(used).vectors)

    def decide(self, X: Array, solution: Solution) -> Array:
        """The decision values of new rows, without the intercept."""
        if self.kernel.is_linear:
            return np.asarray((X - self.origin) @ self.weights(solution))
        return self.values_at(X - self.origin, solution.coef)
