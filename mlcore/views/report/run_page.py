"""The report of one run: its view, with plots, rows and the plugins' sections."""

from collections.abc import Sequence
from dataclasses import replace

from mlcore.components.discovery import Plugins
from mlcore.pages.blocks import Beside, Notes, Page
from mlcore.storage.result import Result
from mlcore.views.report.curves import run_curves
from mlcore.views.report.mistakes import mistake_blocks
from mlcore.views.report.model_plots import model_plots
from mlcore.views.report.plugin_sections import plugin_sections
from mlcore.views.report.reproducing import reproduction_blocks
from mlcore.views.report.score_plots import learning_curves
from mlcore.views.report.sources import ReportSources
from mlcore.views.run import run_view


def run_page(
    result: Result, plugins: Plugins, sources: ReportSources, x_range: Sequence[float] | None = None
) -> Page:
    registry, page = plugins.registry, run_view(result)
    if not result.error:
        data = sources.data(result)
        page = page.extended("Scores", learning_curves([result]))
        if curves := sources.collect("the curves", run_curves(result)):
            page = page.extended("Classes", [Beside(curves)])
        if data:
            plots = sources.collect("the fitted model", model_plots(result, data, sources, x_range))
            page = page.extended("Model", [Beside(plots)] if plots else [])
        mistakes = sources.collect("the mistakes", mistake_blocks(result, data))
        page = page.extended("Mistakes", mistakes)
        for heading, blocks in plugin_sections(
            plugins.hooks.report_sections, result, data, sources
        ):
            page = page.extended(heading, blocks)
    page = page.extended("Reproduce", reproduction_blocks(result, [result], registry))
    return replace(page, lead=[*page.lead, Notes(sources.notes)])
