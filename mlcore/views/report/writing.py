"""Write the report of a stored run or sweep."""

from collections.abc import Sequence
from pathlib import Path

from mlcore.components.discovery import Plugins
from mlcore.errors import InputError
from mlcore.parameters.spelling import spell
from mlcore.storage.files import replace_text
from mlcore.storage.result import Result
from mlcore.storage.sweeps import Sweep
from mlcore.views.report.run_page import run_page
from mlcore.views.report.sweep_page import sweep_page


def write_report(
    record: Result | Sweep, plugins: Plugins, x_range: Sequence[float] | None = None
) -> Path:
    """`x_range` is from where to where a fitted line is drawn."""
    from mlcore.pages.rendering import as_html

    if x_range is not None and not (len(x_range) == 2 and -1e100 < x_range[0] < x_range[1] < 1e100):
        raise InputError(
            f"x_range={spell(x_range)} is not valid: give a low and a higher end, "
            "as in 'x_range=[0,20]'."
        )
    assert record.dir is not None
    page = (
        sweep_page(record, plugins)
        if isinstance(record, Sweep)
        else run_page(record, plugins, x_range)
    )
    path = record.dir / "report.html"
    replace_text(path, as_html(page, "report"))
    return path
