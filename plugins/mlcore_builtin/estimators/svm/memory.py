"""The memory budget: how much of a kernel matrix is ever held."""

MOST_ROWS = 4096
"""The side of the largest square matrix: 128 MiB, of which a solver holds up to three."""
IN_CACHE = 2**16
"""Cells that stay in the processor's cache from one pass over them to the next."""


def strips(rows: int, width: int, cells: int = 2**21) -> list[slice]:
    """Cut `rows` rows of `width` cells into strips, by default of 16 MiB."""
    step = max(1, cells // max(1, width))
    return [slice(start, start + step) for start in range(0, rows, step)]
