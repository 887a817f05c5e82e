"""How wide a table is at its narrowest, so that it can be made to fit on paper."""

from dataclasses import replace

from mlcore.pages.blocks import Table, Tile

_LONGEST_WORD = 20
"""A longer one may be broken; a number never is."""
_MOST_CHARACTERS = 130
"""What A4 holds in the smallest type that can be read."""
_PADDING = 1.5
_PICTURE = 11


def has_long_word(cell: object) -> bool:
    return _longest_word(cell) > _LONGEST_WORD


def width(table: Table) -> float:
    """In characters, with every cell wrapped at its spaces."""
    return sum(_column_widths(table))


def pieces(table: Table, most: int = _MOST_CHARACTERS, wraps: bool = True) -> list[Table]:
    """A table that is too wide goes on below, in pieces that each repeat its first column."""
    widths = _column_widths(table) if wraps else unwrapped_widths(table)
    groups: list[list[int]] = [[]]
    for column, needed in enumerate(widths):
        if needed + sum(widths[c] for c in groups[-1]) > most and len(groups[-1]) > 1:
            groups.append([0])
        groups[-1].append(column)
    if len(groups) == 1:
        return [table]
    return [
        replace(
            table,
            caption=f"{table.caption}, part {part} of {len(groups)}".removeprefix(", "),
            headers=[table.headers[c] for c in group],
            rows=[[row[c] for c in group] for row in table.rows],
            left=sum(c < table.left for c in group),
        )
        for part, group in enumerate(groups, 1)
    ]


def unwrapped_widths(table: Table) -> list[float]:
    columns = zip(table.headers, *table.rows, strict=True)
    return [max(len(str(cell)) for cell in column) + 2 for column in columns]


def _column_widths(table: Table) -> list[float]:
    widths = []
    for column, (header, *cells) in enumerate(zip(table.headers, *table.rows, strict=False)):
        is_upright = table.upright and column >= table.left
        words = [2 if is_upright else _longest_word(header), *map(_longest_word, cells)]
        picture = _PICTURE if cells and isinstance(cells[0], Tile) else 0
        widths.append(min(max(words), _LONGEST_WORD) + picture + _PADDING)
    return widths


def _longest_word(cell: object) -> int:
    return max(map(len, str(cell).split()), default=0)
