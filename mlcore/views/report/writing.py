"""Write the report of a stored run or sweep."""

from pathlib import Path

from mlcore.components.discovery import Plugins
from mlcore.storage.files import replace_text
from mlcore.storage.result import Result
from mlcore.storage.sweeps import Sweep
from mlcore.views.report.run_page import run_page
from mlcore.views.report.sweep_page import sweep_page


def write_report(record: Result | Sweep, plugins: Plugins) -> Path:
    from mlcore.pages.rendering import as_html

    assert record.dir is not None
    page = sweep_page(record, plugins) if isinstance(record, Sweep) else run_page(record, plugins)
    path = record.dir / "report.html"
    replace_text(path, as_html(page, "report"))
    return path
