"""The tables of a sweep's jobs."""

from collections.abc import Iterator, Sequence
from textwrap import shorten

from mlcore.comparison import Comparison
from mlcore.comparison.stored_metrics import main_metrics
from mlcore.pages.blocks import Table, portion
from mlcore.parameters.spelling import assignments, spell
from mlcore.storage.result import Result
from mlcore.views.comparison import MARKS, setting_columns
from mlcore.views.learned import FEW_EFFECTS, learned_summary
from mlcore.views.phrases import score_text

_MOST_METRICS = 4
_SHORT_SUMMARY = 60
_LONG_SUMMARY = 200


def jobs_table(
    results: Sequence[Result], comparisons: Sequence[Comparison], most: int | None
) -> Table:
    """In job order. Of more jobs than `most`, the best."""
    finished = [result for result in results if result.status == "finished"]
    columns = {"job": [str(job) for job in range(len(results))]}
    columns |= setting_columns([result.varied for result in results])
    if len({r.config["features"]["name"] for r in finished if r.features["chosen_by"]}) > 1:
        columns["features used"] = [result.config["features"]["name"] for result in results]
    learned = [learned_summary(result) for result in results]
    is_one_model = len({result.config["model"]["name"] for result in results}) == 1
    is_whole = all(len(result.learned.get("effects", ())) <= FEW_EFFECTS for result in results)
    is_short = max(map(len, learned), default=0) <= _SHORT_SUMMARY
    if is_one_model and is_whole and is_short and len(set(learned)) > 1:
        columns["learned"] = learned
    labels = list(columns)
    metrics = dict.fromkeys(name for r in finished for name in main_metrics(r)[:_MOST_METRICS])
    figures = {name: [score_text(r, r.metrics.get(name)) for r in results] for name in metrics}
    if any(result.evaluation["is_swap"] for result in finished):
        figures |= {f"fold {n}": [_direction(result, n) for result in results] for n in (0, 1)}
    if len(by_model(results)) == len(results) > 1:
        figures["seconds"] = [f"{result.seconds:,.2f}" for result in results]
    marks = {s.result.id: MARKS.get(s.verdict, "") for each in comparisons for s in each.standings}
    figures[""] = ["failed" if result.error else marks.get(result.id, "") for result in results]
    rows = list(zip(*columns.values(), *figures.values(), strict=True))
    merits = [result.merit for result in results]
    best_first = sorted(
        range(len(rows)), key=lambda job: (merits[job] is None, -(merits[job] or 0))
    )
    shown = [rows[job] for job in sorted(best_first[:most])]
    some = portion(len(shown), len(rows), "jobs: the best")
    return Table(some and f"Jobs{some}", [*labels, *figures], shown, len(labels))


def _direction(result: Result, fold: int) -> str:
    is_swap = result.evaluation.get("is_swap")
    return score_text(result, result.folds[fold]["metrics"][result.headline] if is_swap else None)


def learned_tables(results: Sequence[Result]) -> list[Table]:
    rows = [
        (str(job), result.name, shorten(summary, _LONG_SUMMARY, placeholder=" ..."))
        for job, result in enumerate(results)
        if (summary := learned_summary(result))
    ]
    caption = "What each job learned in its first split"
    return [Table(caption, ["job", "settings", "learned"], rows, left=3)] if rows else []


def family_tables(comparisons: Sequence[Comparison]) -> Iterator[Table]:
    """Where models compete with several jobs each: a model's best job, and the time of all."""
    if len(comparisons) != 1:
        return
    standings = {standing.result: standing for standing in comparisons[0].standings}
    families = by_model(list(standings))
    if not 1 < len(families) < len(standings):
        return
    rows, metric = [], comparisons[0].best.headline
    for model, jobs in families.items():
        best = standings[jobs[0]]
        rows.append(
            [
                model,
                assignments({k: v for k, v in best.settings.items() if k != "model"}),
                score_text(best.result, best.result.score),
                score_text(best.result, *best.interval or [None]),
                f"{len(jobs):,}",
                f"{sum(job.seconds for job in jobs):,.2f}",
                MARKS.get(best.verdict, ""),
            ]
        )
    headers = ["model", "best with", metric, "95% interval", "jobs", "seconds", ""]
    yield Table("Each model, best first", headers, rows, left=2)


def by_model(results: Sequence[Result]) -> dict[str, list[Result]]:
    families: dict[str, list[Result]] = {}
    for result in results:
        name = result.varied.get("model", result.config["model"]["name"])
        families.setdefault(spell(name), []).append(result)
    return families
