"""Writing to the terminal: results on standard output, everything else on standard error."""

import re
import sys
from collections.abc import Iterable, Sequence

# Control and direction-changing characters in users' text could rewrite the screen.
_CONTROL = re.compile("[\x00-\x09\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")
_ESCAPES = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\x7f-\x9f]")


def printable(text: str) -> str:
    """Spell out the characters that a terminal would obey, other than line ends."""
    return _CONTROL.sub(lambda match: ascii(match[0])[1:-1], text)


def without_escapes(text: str) -> str:
    """Like `printable`, but for data: tabs, returns and marks of writing direction stay."""
    return _ESCAPES.sub(lambda match: printable(match[0]), text)


def show(text: str) -> None:
    print(printable(text))


def tell(text: str) -> None:
    print(printable(text), file=sys.stderr)


def table(rows: Iterable[Sequence[object]], headers: Sequence[object] = (), left: int = 1) -> str:
    """Align cells, exactly as spelled: the first `left` columns to the left, others right."""
    from tabulate import tabulate

    def cells(row: Sequence[object]) -> list[str]:
        return [printable(str(cell)).replace("\n", "\\n") for cell in row]

    body = [cells(row) for row in rows]
    width = max(map(len, body), default=0)
    text = tabulate(
        body,
        cells(headers),
        tablefmt="simple" if headers else "plain",
        disable_numparse=True,
        colalign=["left" if column < left else "right" for column in range(width)],
    )
    return "\n".join(line.rstrip() for line in text.split("\n"))
