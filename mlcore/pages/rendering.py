"""A page as HTML: one file that needs nothing else, or a part of a notebook."""

from functools import cache
from pathlib import Path

import jinja2

from mlcore.pages.blocks import Block, Page
from mlcore.pages.pictures import png, svg
from mlcore.pages.widths import has_long_word, pieces, width


def as_html(page: Page, command: str) -> str:
    """`command` is the subcommand that writes this kind of page."""
    return _templates().get_template("page.html").render(page=page, command=command)


def as_notebook_cell(page: Page) -> str:
    return _templates().get_template("notebook.html").render(page=page)


def block_html(block: Block) -> str:
    if not isinstance(block, Block):
        raise TypeError(f"{type(block).__name__} is no block")
    return str(vars(_templates().get_template("blocks.html").module)["show"](block))


@cache
def _templates() -> jinja2.Environment:
    templates = jinja2.Environment(
        loader=jinja2.FileSystemLoader(Path(__file__).with_name("templates")),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    templates.filters |= {"kind": lambda block: type(block).__name__, "svg": svg, "png": png}
    templates.filters |= {"pieces": pieces, "width": width}
    templates.tests["long"] = has_long_word
    return templates
