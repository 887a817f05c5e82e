"""A page's words and tables, for a terminal. Its notes go to standard error, and not from here."""

from collections.abc import Iterable, Iterator

from mlcore.pages.blocks import Beside, Block, Code, Detail, Facts, Page, Scores, Table, Tree
from mlcore.system.terminal import table


def as_text(page: Page, details: bool = False) -> str:
    return "\n\n".join(filter(None, _texts(page.blocks, details)))


def _texts(blocks: Iterable[Block], details: bool) -> Iterator[str]:
    for block in blocks:
        match block:
            case str():
                yield block
            case Facts():
                rows = [
                    ("" if continued else name, line)
                    for name, text in block.lines.items()
                    for continued, line in enumerate(
                        [*text.split("\n"), *block.advice.get(name, ())]
                    )
                ]
                yield table(rows, left=2)
            case Scores():
                yield table([(s.name, s.value, s.remark) for s in block.scores], left=3)
            case Table():
                yield _captioned(block.caption, _table(block))
            case Code():
                yield _captioned(block.caption, block.text)
            case Tree():
                yield _captioned(block.caption, block.outline)
            case Beside():
                yield from _texts(block.blocks, details)
            case Detail() if details:
                yield from _texts(block.blocks, details)


def _table(block: Table) -> str:
    if block.headers[-1]:
        return table(block.rows, block.headers, block.left)
    # A last column without a header holds remarks, which follow the rows.
    lines = table([row[:-1] for row in block.rows], block.headers[:-1], block.left).split("\n")
    remarks = ["", "", *(row[-1] for row in block.rows)]
    width = len(lines[1])
    return "\n".join(
        f"{line:{width}}  {remark}".rstrip() for line, remark in zip(lines, remarks, strict=True)
    )


def _captioned(caption: str, text: str) -> str:
    return f"{caption}\n{text}" if caption else text
