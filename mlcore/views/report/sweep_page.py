"""The report of a sweep: its view, with plots, the rankings in full and the hardest rows."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from mlcore.comparison import Comparison
from mlcore.components.discovery import Plugins
from mlcore.errors import counted
from mlcore.pages.blocks import Beside, Block, Notes, Page
from mlcore.parameters.spelling import assignments
from mlcore.storage.sweeps import Sweep
from mlcore.views.comparison import how_tested, ranking_table
from mlcore.views.jobs import by_model
from mlcore.views.phrases import started
from mlcore.views.report.curves import overlaid_curves
from mlcore.views.report.hard_rows import hard_row_blocks
from mlcore.views.report.reproducing import reproduction_blocks
from mlcore.views.report.score_plots import learning_curves, parameter_plots
from mlcore.views.report.sources import ReportSources
from mlcore.views.sweep import compare_groups, shared_values, sweep_view

_MOST_JOBS = 40
_MOST_RANKINGS = 4


def sweep_page(sweep: Sweep, plugins: Plugins, sources: ReportSources) -> Page:
    results = sweep.results()
    finished = [result for result in results if result.status == "finished"]
    if missing := len(sweep.jobs) - len(results):
        sources.notes.append(
            f"No run is stored for {counted(missing, 'job')}; resume=true would make them."
        )
    comparisons: list[Comparison] = []
    with sources.optional("the ranking"):
        comparisons = compare_groups(finished)
    plots = [*parameter_plots(finished), *learning_curves(finished)]
    for comparison in comparisons[:_MOST_RANKINGS]:
        ranked = [standing.result for standing in comparison.standings]
        families = [jobs[0] for jobs in by_model(ranked).values()]
        curves = overlaid_curves(families if len(families) > 2 else ranked)
        plots += sources.collect("the curves", curves)
    page = sweep_view(results, comparisons, _MOST_JOBS).extended(
        "Scores", [Beside(plots)] if plots else []
    )
    sections = {
        **page.sections,
        "Ranking": list(_rankings(comparisons)),
        "Hardest rows": sources.collect("the hardest rows", hard_row_blocks(finished, sources)),
        "Reproduce": list(reproduction_blocks(sweep, results, plugins.registry)),
    }
    return replace(
        page,
        title=sweep.given_name or page.title,
        subtitle=f"{counted(len(sweep.jobs), 'job')} in sweep {sweep.id}, {started(sweep.started)}",
        lead=[*page.lead, Notes(list(dict.fromkeys(sources.notes)))],
        sections=sections,
    )


def _rankings(comparisons: Sequence[Comparison]) -> Iterator[Block]:
    if len(comparisons) > _MOST_RANKINGS:
        yield f"The first {_MOST_RANKINGS} sets are ranked here; mlcore compare ranks any other."
    for comparison in (shown := comparisons[:_MOST_RANKINGS]):
        shared = assignments(shared_values([each.result for each in comparison.standings]))
        caption = f"With {shared}" if len(comparisons) > 1 else "Best first"
        yield ranking_table(comparison, caption, _MOST_JOBS // len(shown), with_ids=False)
        yield from how_tested(comparison)
