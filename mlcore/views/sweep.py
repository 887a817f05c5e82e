"""A sweep, as one table and what follows from it."""

from collections.abc import Iterator, Sequence
from typing import Any

from mlcore.comparison import Comparison, compare_results
from mlcore.comparison.across import compare_across
from mlcore.comparison.pairing import same_rows
from mlcore.errors import counted, listing
from mlcore.pages.blocks import Block, Detail, Notes, Page
from mlcore.pages.text import as_text
from mlcore.parameters.spelling import assignments
from mlcore.storage.result import Result
from mlcore.views.benchmark import benchmark_blocks
from mlcore.views.comparison import conclusions
from mlcore.views.jobs import family_tables, jobs_table, learned_tables
from mlcore.views.phrases import shareable
from mlcore.views.setup import setup_facts

_MOST_SUMMARIES = 4
_MOST_NOTES = 20


def describe_sweep(results: Sequence[Result], details: bool = False) -> str:
    return as_text(sweep_view(results), details)


def sweep_view(
    results: Sequence[Result],
    comparisons: Sequence[Comparison] | None = None,
    most: int | None = None,
) -> Page:
    """With more jobs than `most`, the table has the best of them."""
    finished = [result for result in results if result.status == "finished"]
    if comparisons is None:
        comparisons = compare_groups(finished)
    keys = list(dict.fromkeys(key for result in results for key in result.varied))
    lead: list[Block] = [setup_facts(finished)] if finished else []
    sections: dict[str, Sequence[Block]] = {
        "Scores": [
            jobs_table(results, comparisons, most),
            *family_tables(comparisons),
            *_summaries(finished, comparisons),
        ]
    }
    if len(comparisons) > 1 and (benchmark := compare_across(finished)):
        sections["Over all datasets"] = list(benchmark_blocks(benchmark, in_short=True))
    if learned := learned_tables(results[:most]):
        sections["Models"] = [Detail(learned)]
    title = f"Sweep over {listing(keys, 5)}" if keys else "Sweep"
    return Page(title, counted(len(results), "job"), [*lead, Notes(_notes(results))], sections)


def _notes(results: Sequence[Result]) -> list[str]:
    notes = [
        f"Job {job} ({r.name}) failed: {shareable(r.error)}"
        for job, r in enumerate(results)
        if r.error
    ]
    notes += [f"{jobs.capitalize()}: {n}" if jobs else n for jobs, n in gathered_notes(results)]
    if (more := len(notes) - _MOST_NOTES) > 0:
        notes[_MOST_NOTES:] = [f"{more:,} more notes are in the jobs' result.json files."]
    return notes


def gathered_notes(results: Sequence[Result]) -> Iterator[tuple[str, str]]:
    """Each note once, after the jobs that have it; those are not named when all do."""
    jobs_by_note: dict[str, list[int]] = {}
    for job, result in enumerate(results):
        for note in result.notes:
            jobs_by_note.setdefault(note, []).append(job)
    for note, jobs in jobs_by_note.items():
        which = f"{'jobs' if len(jobs) > 1 else 'job'} {listing(jobs, 8)}"
        yield "" if len(jobs) == len(results) else which, note


def compare_groups(finished: Sequence[Result]) -> list[Comparison]:
    """Jobs compete only with those that were scored on the same rows."""
    return [compare_results(group) for group in same_rows(finished) if len(group) > 1]


def _summaries(finished: Sequence[Result], comparisons: Sequence[Comparison]) -> list[str]:
    if not comparisons and len(finished) > 1:
        questions = {(result.data["target"], *result.data["classes"]) for result in finished}
        if len(questions) == len(finished):
            return ["Each job predicts different labels or numbers, so none is marked as the best."]
        return ["No two jobs were scored on the same rows, so none is marked as the best."]
    if len(comparisons) > _MOST_SUMMARIES:
        return [f"Marks compare jobs within each of {len(comparisons):,} sets of scored rows."]
    if len(comparisons) == 1:
        return ["\n".join(conclusions(comparisons[0]))]
    return [_group_summary(comparison) for comparison in comparisons]


def _group_summary(comparison: Comparison) -> str:
    shared = shared_values([standing.result for standing in comparison.standings])
    return "\n  ".join([f"With {assignments(shared)}:", *conclusions(comparison, omit=shared)])


def shared_values(results: Sequence[Result]) -> dict[str, Any]:
    """The swept values that all these jobs have."""
    first = results[0].varied
    return {k: v for k, v in first.items() if all(r.varied.get(k) == v for r in results)}
