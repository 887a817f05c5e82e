"""What the quotes of delimited text tell, which pandas does not pass on."""

import csv
import re
from collections.abc import Sequence

from mlcore.errors import InputError


def refuse_stray_quote(source: str, lines: Sequence[str], sep: str, quote: str, width: int) -> None:
    """An inch mark or a lone quote joins rows into one cell, in silence if another follows.

    A cell that is meant to span lines seldom has a whole row's separators on each of them.
    """
    reader = csv.reader(lines, delimiter=sep, quotechar=quote, skipinitialspace=True)
    start, spans = 0, []
    for number, _ in enumerate(reader, 1):
        if reader.line_num > start + 1:
            spans.append(
                (number, [line for line in lines[start : reader.line_num] if line.strip()])
            )
        start = reader.line_num
    if (
        spans
        and width > 1
        and all(line.count(sep) == width - 1 for _, span in spans for line in span)
    ):
        number, span = spans[0]
        name = "double" if quote == '"' else "single"
        raise InputError(
            f"{source}, row {number}: a quote ({quote}) opens a cell that swallows "
            f"{len(span):,} lines, which look like rows. Remove it, or give quote=none to read "
            f"quotes as ordinary characters. If it is one cell, give quote={name}."
        )


def quotes_all_text(sample: str, sep: str) -> bool:
    """Whether the file is written as R writes it: every text in quotes, and a gap as a bare NA."""
    unquoted = re.split(f"[{re.escape(sep)}\n]", re.sub('"[^"]*"', "", sample))
    words = {cell.strip() for cell in unquoted if cell.strip()[:1].isalpha()}
    return sample.startswith('"') and words <= {"NA", "NaN", "Inf", "TRUE", "FALSE"}


def without_bare_na(text: str, sep: str) -> str:
    inside = f"[^{re.escape(sep)}\n]"
    return re.sub(f'("[^"]*")|(?<!{inside})NA(?!{inside})', lambda found: found[1] or '""', text)
