"""The content of a report, before it becomes HTML."""

from mlcore.components.discovery import load_plugins
from mlcore.data.in_memory import register_data
from mlcore.pages.blocks import Notes
from mlcore.storage.store import RunStore
from mlcore.storage.sweeps import Sweep
from mlcore.views.report.run_page import run_page
from mlcore.views.report.sources import ReportSources
from mlcore.views.report.sweep_page import sweep_page


def flattened(blocks):
    for block in blocks:
        yield from flattened(block.blocks) if hasattr(block, "blocks") else [block]


class Report:
    """Of the latest run or sweep."""

    def __init__(self, data=None, **options):
        record = RunStore.at().find()
        build = sweep_page if isinstance(record, Sweep) else run_page
        plugins = load_plugins()
        if data is not None:
            register_data(data, plugins.registry)
        self.page = build(record, plugins, ReportSources(plugins.registry), **options)
        self.blocks = list(flattened(self.page.blocks))
        self.words = "\n".join(block for block in self.blocks if isinstance(block, str))
        self.notes = " ".join(n for b in self.page.lead if isinstance(b, Notes) for n in b.lines)

    def having(self, words):
        return [block for block in self.blocks if words in getattr(block, "caption", "")]

    def rows(self, words):
        (table,) = self.having(words)
        return [list(map(str, row)) for row in table.rows]

    def drawn(self, words):
        from matplotlib.figure import Figure

        (plot,), axes = self.having(words), Figure().add_subplot()
        plot.draw(axes)
        return axes
