"""The report of a sweep."""

from collections.abc import Iterator, Sequence

from mlcore.comparison import Comparison, compare_results
from mlcore.comparison.pairing import same_rows
from mlcore.components.registry import Registry
from mlcore.errors import listing
from mlcore.pages.blocks import Beside, Block, Cell, Code, Notes, Page, Shaded, Table, portion
from mlcore.parameters.parameter import KINDS
from mlcore.storage.result import Result
from mlcore.storage.sweeps import Sweep
from mlcore.views.comparison import comparison_table, conclusions, how_tested
from mlcore.views.outcome import gathered_notes
from mlcore.views.phrases import assignments, counted
from mlcore.views.report.hard_rows import hard_row_blocks
from mlcore.views.report.reproducing import reproduction_blocks
from mlcore.views.report.run_page import setup_facts, started, versions
from mlcore.views.report.score_plots import learning_curves, parameter_plots
from mlcore.views.report.sources import ReportSources
from mlcore.views.run import learned_lines, shared_setup
from mlcore.views.sweep import shared_values, sweep_table

_MOST_JOBS = 40
_MOST_RANKINGS = 4
_MOST_NOTES = 20
_MOST_LEARNED = 6


def sweep_page(sweep: Sweep, registry: Registry) -> Page:
    results, sources = sweep.results(), ReportSources(registry)
    finished = [result for result in results if result.status == "finished"]
    plots = [*parameter_plots(finished), *learning_curves(finished)]
    sections: dict[str, list[Block]] = {
        "Scores": [Beside(plots)] if plots else [],
        "Ranking": [*sources.collect("the ranking", _rankings(finished)), *_every_job(results)],
        "Hardest rows": sources.collect("the hardest rows", hard_row_blocks(finished, sources)),
        "Models": list(_learned(finished)),
        "Failures": list(_failures(results)),
        "Reproduce": [
            *reproduction_blocks(sweep, registry),
            *(versions(results[0]) if results else ()),
        ],
    }
    keys = dict.fromkeys(key for job in sweep.jobs for key in job["varied"])
    facts = [setup_facts(_setup(finished), finished[0])] if finished else []
    return Page(
        "report",
        f"Sweep over {listing(keys, 5)}" if keys else "Sweep",
        f"{counted(len(sweep.jobs), 'job')} in sweep {sweep.id}, {started(sweep.started)}",
        [*facts, Notes([*_notes(sweep, results), *dict.fromkeys(sources.notes)])],
        sections,
    )


def _setup(finished: Sequence[Result]) -> dict[str, str]:
    """What all jobs have in common; for a part that differs, the components that were used."""
    used: dict[str, str] = {
        kind: listing(dict.fromkeys(r.config[kind]["name"] for r in finished)) for kind in KINDS
    }
    return used | shared_setup(finished)


def _notes(sweep: Sweep, results: Sequence[Result]) -> Iterator[str]:
    if failed := sum(result.status == "failed" for result in results):
        yield f"{counted(failed, 'job')} failed; see Failures."
    if missing := len(sweep.jobs) - len(results):
        yield f"No run is stored for {counted(missing, 'job')}; resume=true would make them."
    notes = list(gathered_notes(results))
    for jobs, note in notes[:_MOST_NOTES]:
        yield f"{jobs.capitalize()}: {note}" if jobs else note
    if len(notes) > _MOST_NOTES:
        yield f"{len(notes) - _MOST_NOTES:,} more notes are in the jobs' result.json files."


def _rankings(finished: Sequence[Result]) -> Iterator[Block]:
    groups = same_rows(finished)
    contests = [group for group in groups if len(group) > 1]
    if len(groups) > 1:
        yield (
            f"The jobs were scored on {len(groups):,} different sets of rows or splits, and only "
            "scores on the same ones are tested against each other."
        )
    if len(contests) > _MOST_RANKINGS:
        yield f"The first {_MOST_RANKINGS} sets are ranked here; mlcore compare ranks any other."
    for group in (shown := contests[:_MOST_RANKINGS]):
        each = _MOST_JOBS // len(shown)
        shared = shared_values(group) if len(groups) > 1 else {}
        comparison = compare_results(group)
        yield _ranking(f"With {assignments(shared)}" if shared else "Best first", comparison, each)
        yield " ".join(conclusions(comparison, omit=shared) + how_tested(comparison))


def _ranking(caption: str, comparison: Comparison, most: int) -> Table:
    """The terminal's table, without the long ids and with the winners shaded."""
    rows, headers, left = comparison_table(comparison)
    lines: list[list[Cell]] = [
        [Shaded(cell, 0.3) if standing.verdict in ("best", "tied") else cell for cell in row[1:]]
        for row, standing in zip(rows[:most], comparison.standings, strict=False)
    ]
    return Table(caption + portion(len(lines), len(rows), "jobs"), headers[1:], lines, left - 1)


def _every_job(results: Sequence[Result]) -> Iterator[Block]:
    def rank(job: int) -> tuple[bool, str, float]:
        result = results[job]
        return result.score is None, result.headline, -(result.score or 0)

    rows, headers, left = sweep_table(results, [])
    best = sorted(range(len(results)), key=rank)[:_MOST_JOBS]
    if best:
        caption = "All metrics, highest score first" + portion(len(best), len(rows), "jobs")
        yield Table(caption, headers, [list(map(str, rows[job])) for job in best], left)


def _learned(finished: Sequence[Result]) -> Iterator[Block]:
    worded = [result for result in finished if result.learned.get("text")]
    if 0 < len(worded) <= _MOST_LEARNED:
        yield "What each job learned in its first split:"
        yield Beside([Code("\n".join(learned_lines(result)), result.name) for result in worded])


def _failures(results: Sequence[Result]) -> Iterator[Block]:
    rows = [[str(job), r.name, r.error] for job, r in enumerate(results) if r.error]
    if rows:
        caption = "Jobs that failed" + portion(min(len(rows), _MOST_JOBS), len(rows), "jobs")
        yield Table(caption, ["job", "settings", "error"], rows[:_MOST_JOBS], left=3)
