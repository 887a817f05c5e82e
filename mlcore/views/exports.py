"""A comparison's view in the form that `output=` names."""

import io
from collections.abc import Sequence

import numpy as np

from mlcore.pages.documents import as_latex, as_markdown
from mlcore.pages.text import as_text
from mlcore.parameters.spelling import spell
from mlcore.storage.predictions import write_csv

RENDERERS = {"text": as_text, "markdown": as_markdown, "latex": as_latex}


def as_csv(headers: Sequence[str], rows: Sequence[Sequence[object]]) -> str:
    """Every digit of a number, and an empty cell for None."""
    cells = np.array([["" if c is None else spell(c) for c in row] for row in rows], dtype=object)
    text = io.StringIO()
    write_csv(text, dict(zip(headers, cells.T, strict=True)))
    return text.getvalue().removesuffix("\n")
