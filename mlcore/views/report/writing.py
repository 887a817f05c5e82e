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
from mlcore.views.report.sources import ReportSources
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
    sources = ReportSources(plugins.registry)
    if isinstance(record, Sweep):
        page = sweep_page(record, plugins, sources)
    else:
        page = run_page(record, plugins, sources, x_range)
    path = record.dir / "report.html"
    if sources.lacks_data and path.exists():
        # The earlier page may show what can no longer be drawn.
        path = path.with_name("report-without-data.html")
    replace_text(path, as_html(page, "report"))
    return path
