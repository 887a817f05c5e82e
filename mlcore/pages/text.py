"""A page's words and tables, for a terminal."""

from collections.abc import Iterable, Iterator

from mlcore.pages.blocks import Beside, Block, Code, Facts, Page, Table
from mlcore.system.terminal import table


def as_text(page: Page) -> str:
    blocks = [*page.lead, *(block for section in page.sections.values() for block in section)]
    return "\n\n".join(_texts(blocks))


def _texts(blocks: Iterable[Block]) -> Iterator[str]:
    for block in blocks:
        match block:
            case str():
                yield block
            case Facts():
                yield table(block.lines.items(), left=2)
            case Table():
                yield f"{block.caption}\n{table(block.rows, block.headers, block.left)}"
            case Code():
                yield f"{block.caption}\n{block.text}"
            case Beside():
                yield from _texts(block.blocks)
