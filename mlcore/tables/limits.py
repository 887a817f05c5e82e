"""The largest table that is read, so that a wrong or hostile file cannot exhaust memory."""

from mlcore.errors import InputError

MOST_CELLS = 250_000_000
MOST_COLUMNS = 200_000
MOST_BYTES = 2_000_000_000
# Each cell of a JSON, ARFF or Excel file passes through a Python object.
MOST_STRUCTURED_BYTES = 500_000_000


def check_cells(source: str, rows: int, columns: int) -> None:
    if rows * columns > MOST_CELLS or columns > MOST_COLUMNS:
        raise InputError(
            f"{source} has {rows:,} rows of {columns:,} columns; the limit is {MOST_CELLS:,} "
            f"cells and {MOST_COLUMNS:,} columns. Save fewer rows or columns."
        )


def check_bytes(source: str, size: int, most: int) -> None:
    if size > most:
        raise InputError(
            f"{source} is past the limit of {most / 1e6:,.0f} MB, uncompressed, for its format. "
            "Save fewer rows or columns."
        )
