"""Put runs that were ranked by different metrics on one."""

from collections.abc import Sequence
from dataclasses import replace

from mlcore.comparison.stored_metrics import metrics_of, scored_rows
from mlcore.errors import InputError, listing, suggest
from mlcore.scoring.intervals import interval
from mlcore.storage.ids import command_id
from mlcore.storage.result import Result


def on_one_metric(
    results: Sequence[Result], rank_by: str | None = None
) -> tuple[list[Result], list[str]]:
    """The runs with one headline, and a note if that took a choice.

    Unless `rank_by` names it, it is the newest of their ranking metrics that all the runs have.
    """
    newest_first = sorted(results, key=lambda result: command_id(result.id), reverse=True)
    headlines = list(dict.fromkeys(result.headline for result in newest_first))
    if rank_by or len(headlines) == 1:
        return _ranked_by(results, rank_by or headlines[0]), []
    for name in [*headlines, *metrics_of(results[0])]:
        if all(result.metrics.get(name) is not None for result in results):
            note = (
                f"These runs were ranked by different metrics ({listing(headlines, 4)}), and are "
                f"compared here by {name}. Choose another with rank_by=NAME."
            )
            return _ranked_by(results, name), [note]
    raise InputError(
        f"These runs have no metric in common: they were ranked by {listing(headlines, 4)}. "
        "Compare runs on classes apart from runs on numbers."
    )


def _ranked_by(results: Sequence[Result], name: str) -> list[Result]:
    already = next((result for result in results if result.headline == name), None)
    return [run if run.headline == name else _restated(run, name, already) for run in results]


def _restated(result: Result, name: str, already: Result | None) -> Result:
    """A copy whose headline is `name`, worked out from the predictions if it was not stored."""
    copy = replace(result, config={**result.config, "rank_by": name})
    known = metrics_of(copy)
    if name not in known:
        if not (already and name in result.metrics):
            raise InputError(
                f"rank_by={name}: {result.id} has no such metric. {suggest(name, known)}"
            )
        return replace(copy, lower_is_better=already.lower_is_better)
    metric = known[name]
    copy.lower_is_better = metric.lower_is_better
    if result.metrics.get(name) is None:
        scored = scored_rows(result)
        copy.metrics = {**result.metrics, name: (value := metric.score(scored))}
        if result.intervals and value is not None and (ends := interval(metric, scored, value)):
            copy.intervals = {**result.intervals, name: list(ends)}
    return copy
