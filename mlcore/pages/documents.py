"""A page's tables and paragraphs as Markdown or LaTeX, with every label shown as it was typed."""

import re
from collections.abc import Callable, Sequence

from mlcore.pages.blocks import Page, Table
from mlcore.pages.widths import pieces
from mlcore.system.terminal import printable

# An underscore inside a word marks nothing, and is too common to escape there.
_MARKDOWN = re.compile(r"[\\`*\[\]<>|&~$]|(?<![^\W_])_|_(?![^\W_])")
_LATEX_LINE = 95
_LATEX = {
    **{sign: f"\\{sign}" for sign in "%&#$"},
    # LaTeX's default text font has other signs in these places; its typewriter font has them all.
    **{sign: f"\\texttt{{\\char{ord(sign)}}}" for sign in '_^~\\{}<>|"'},
    # Braces keep these from forming ligatures, and from being read as options of a row's `\\`.
    **{sign: f"{{{sign}}}" for sign in "[*'`"},
}


def as_markdown(page: Page) -> str:
    return _document(page, _markdown_table, _markdown)


def as_latex(page: Page) -> str:
    """For the body of a document. It needs no package."""

    def tables(table: Table) -> str:
        return "\n\n".join(map(_latex_table, pieces(table, _LATEX_LINE, wraps=False)))

    return _document(page, tables, _latex)


def _document(page: Page, table: Callable[[Table], str], escaped: Callable[[object], str]) -> str:
    parts = []
    for block in page.blocks:
        if isinstance(block, Table):
            parts.append(table(block))
        elif isinstance(block, str):
            parts.append("\n".join(map(escaped, block.split("\n"))))
    return "\n\n".join(parts)


def _one_line(cell: object) -> str:
    return printable(str(cell)).replace("\n", " ")


def _markdown(cell: object) -> str:
    return _MARKDOWN.sub(r"\\\g<0>", _one_line(cell))


def _markdown_table(table: Table) -> str:
    def row(cells: Sequence[object]) -> str:
        return f"| {' | '.join(map(_markdown, cells))} |"

    sides = [":--" if column < table.left else "--:" for column in range(len(table.headers))]
    caption = [_markdown(table.caption), ""] if table.caption else []
    return "\n".join([*caption, row(table.headers), row(sides), *map(row, table.rows)])


def _latex(cell: object) -> str:
    return re.sub("-(?=-)", "-{}", _one_line(cell).translate(str.maketrans(_LATEX)))


def _latex_table(table: Table) -> str:
    def row(cells: Sequence[object]) -> str:
        return " & ".join(map(_latex, cells)) + r" \\"

    sides = ("l" * table.left).ljust(len(table.headers), "r")
    lines = [
        r"\begin{table}[ht]",
        r"\centering\footnotesize\setlength{\tabcolsep}{3pt}",
        rf"\caption{{{_latex(table.caption)}}}\smallskip",
        rf"\begin{{tabular}}{{{sides}}}",
        r"\hline",
        row(table.headers),
        r"\hline",
        *map(row, table.rows),
        r"\hline",
        r"\end{tabular}",
        r"\end{table}",
    ]
    return "\n".join(lines)
