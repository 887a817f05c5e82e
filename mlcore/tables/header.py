"""Where a table starts below any title, and whether its first row names the columns."""

import re
from collections import Counter
from collections.abc import Sequence
from itertools import pairwise
from typing import TypeAlias

from mlcore.labels import as_number
from mlcore.tables.numbers import ANY_NUMBER, GAP_IN_NUMBERS
from mlcore.tables.options import FileOptions
from mlcore.tables.source import Expected

Row: TypeAlias = Sequence[str]
# Of a wide table, the columns at either end are enough to judge by.
_EDGE = 20
_GAPS = frozenset(GAP_IN_NUMBERS)
_MOST_TITLE_ROWS = 10
_YEAR = re.compile("(18|19|20)[0-9][0-9]")


def find_start(rows: Sequence[Row], options: FileOptions, expected: Expected) -> tuple[int, bool]:
    """How many of these non-blank rows are a title, and whether the next one is a header."""
    width = usual_width(rows)
    starts = [0]
    if options.skip is None:
        # Only a header vouches for the rows above it. Without one, a row that could be data stays.
        below_title = next((i for i, row in enumerate(rows) if not _is_title(row, width)), 0)
        starts = [_likeliest_header(rows, width), below_title]
    if options.header is not None:
        return starts[0 if options.header else -1], options.header
    if options.names:
        return starts[-1], _has_names(rows[starts[-1]], options.names)
    for start in starts:
        row = rows[start]
        body = [other for other in rows[start + 1 :] if other != row] or rows[start + 1 :]
        is_known_data = not expected.values.isdisjoint(row)
        if _has_names(row, expected.names) or (not is_known_data and _is_header(row, body)):
            return start, True
    return starts[-1], False


def join_title_words(rows: Sequence[Row]) -> list[Row]:
    """Where spaces separate cells, a title can have as many words as the header below it."""
    for start, (row, below) in enumerate(pairwise(rows[1:_MOST_TITLE_ROWS]), 1):
        is_names = not _has_numbers(row) and set(row).isdisjoint(GAP_IN_NUMBERS)
        if is_names and _has_numbers(below) and _is_header(rows[0], rows[start + 1 :]):
            return [*([" ".join(title)] for title in rows[:start]), *rows[start:]]
    return list(rows)


def usual_width(rows: Sequence[Row]) -> int:
    counts = Counter(map(len, rows))
    return max(counts, key=lambda width: (counts[width], width))


def _likeliest_header(rows: Sequence[Row], width: int) -> int:
    """The first row that is mostly filled, unless it only leads up to a full row of names."""
    filled = [sum(map(bool, row)) if len(row) == width else 0 for row in rows]
    if width in filled[:_MOST_TITLE_ROWS]:
        full = filled.index(width)
        if not _has_numbers(rows[full]) and any(map(_has_numbers, rows[full + 1 : full + 2])):
            return full
    return next((i for i, count in enumerate(filled) if 2 * count > width), 0)


def _has_numbers(row: Row) -> bool:
    return any(map(ANY_NUMBER.fullmatch, row))


def _is_mostly_numbers(cells: Row) -> bool:
    counts = Counter(cells).items()
    return 2 * sum(count for cell, count in counts if ANY_NUMBER.fullmatch(cell)) > len(cells)


def _is_title(row: Row, width: int) -> bool:
    is_lone_text = not any(row[1:]) and not ANY_NUMBER.fullmatch(row[0])
    is_comment = re.match("#( |$)", row[0]) and len(row) != width
    return bool(is_comment) or (width > 1 and is_lone_text)


def _has_names(row: Row, known: Row) -> bool:
    shared = set(row) & set(known)
    return 2 * len(shared) > min(len(row), len(known)) and (
        # Columns named 0, 1 and 2 must not turn a row of such values into a header.
        len(set(row)) == len(row)
    )


def _is_header(first: Row, body: Sequence[Row]) -> bool:
    """Weigh the cells that are unlike their column against those that are like it."""
    body = [row for row in body if len(row) >= len(first)]
    if not body:
        return not _has_numbers(first)
    words_over_numbers = new_words = known_words = 0
    numbers = []
    for position, cell in enumerate(first):
        if _EDGE <= position < len(first) - _EDGE or cell in GAP_IN_NUMBERS:
            continue
        below = [row[position] for row in body if row[position] not in _GAPS]
        if ANY_NUMBER.fullmatch(cell):
            numbers.append(cell)
        elif _is_mostly_numbers(below):
            words_over_numbers += 1
        elif cell in below:
            known_words += 1
        else:
            new_words += 2 * len(set(below)) <= len(below)
    if not numbers:
        # A row with gaps where the others have numbers is data, whatever its words.
        has_gaps = any(cell in GAP_IN_NUMBERS for cell in first[1:]) and _has_numbers(body[0])
        return words_over_numbers > 0 or (known_words <= new_words and not has_gaps)
    if not known_words and _names_years(first, body):
        return True
    unlike = words_over_numbers + new_words
    if words_over_numbers and unlike > len(numbers) + known_words:
        return True
    # Years, wavelengths or positions as names: a sequence that the next row does not repeat.
    return not known_words and _is_sequence(first, unlike > 0) and not _is_sequence(body[0], True)


def _names_years(first: Row, body: Sequence[Row]) -> bool:
    """Whether its numbers are years in order, above numbers that mostly are no years."""
    places = [place for place, cell in enumerate(first) if ANY_NUMBER.fullmatch(cell)]
    if len(places) < 3 or not all(_YEAR.fullmatch(first[place]) for place in places):
        return False
    steps = {int(first[b]) - int(first[a]) for a, b in pairwise(places)}
    is_in_order = steps <= set(range(1, 11)) or steps <= set(range(-10, 0))
    below = [row[place] for row in body for place in places if row[place] not in _GAPS]
    return is_in_order and 2 * sum(bool(_YEAR.fullmatch(cell)) for cell in below) < len(below)


def _is_sequence(row: Row, beside_a_name: bool) -> bool:
    numbers = [number for cell in row if (number := as_number(cell)) is not None]
    if numbers[:1] > numbers[-1:] and beside_a_name:
        numbers.reverse()
    steps = {b - a for a, b in pairwise(numbers)}
    if not steps or min(steps) <= 0:
        return False
    if beside_a_name and len(numbers) >= 8:
        return True
    if numbers[0] == 0:
        return steps == {1} and len(numbers) + beside_a_name >= 3
    return beside_a_name and steps == {1} and (len(numbers) >= 4 or 1900 <= numbers[0] <= 2100)
