"""A comparison, as a table and in plain words."""

from collections.abc import Callable, Collection, Mapping, Sequence
from typing import Any

from mlcore.comparison import Comparison, Standing
from mlcore.errors import counted, listing
from mlcore.pages.blocks import Block, Cell, Page, Shaded, Table, portion
from mlcore.parameters.spelling import assignments, spell
from mlcore.storage.result import dataset_name
from mlcore.views.exports import RENDERERS, as_csv
from mlcore.views.phrases import p_value, score_text
from mlcore.views.setup import setup_facts

MARKS = {"best": "* best", "tied": "= tied", "worse": "worse", "mixed": "mixed"}
_MOST_NAMED = 3


def describe_comparison(comparison: Comparison, output: str = "text") -> str:
    if output == "csv":
        return _as_csv(comparison)
    return RENDERERS[output](comparison_view(comparison, for_paper=output != "text"))


def comparison_view(comparison: Comparison, for_paper: bool = False) -> Page:
    """In a paper, a caption stands in for the header, and the runs' ids mean nothing."""
    results = [standing.result for standing in comparison.standings]
    words = conclusions(comparison) + how_tested(comparison)
    if comparison.failed:
        words.append(f"Left out as failed: {listing((r.id for r in comparison.failed), 5)}.")
    best = comparison.best
    caption = f"{best.headline} on {dataset_name(best.config)}, {best.evaluation['description']}"
    table = ranking_table(comparison, caption if for_paper else "", with_ids=not for_paper)
    ranking: dict[str, list[Block]] = {"Ranking": [table, "\n".join(words)]}
    return Page("Comparison", counted(len(results), "run"), [setup_facts(results)], ranking)


def _as_csv(comparison: Comparison) -> str:
    keys = list(dict.fromkeys(key for each in comparison.standings for key in each.settings))
    rows = [
        [
            each.result.id,
            *(spell(each.settings[key]) if key in each.settings else None for key in keys),
            each.result.score,
            *(each.interval or (None, None)),
            each.p_adjusted,
            each.verdict,
        ]
        for each in comparison.standings
    ]
    figures = [comparison.best.headline, "interval_low", "interval_high", "p_adjusted", "verdict"]
    return as_csv(["id", *keys, *figures], rows)


def how_tested(comparison: Comparison) -> list[str]:
    if not comparison.test:
        return []
    return [
        f"p is from {comparison.test}, after Holm's correction for every pair of runs; "
        "under 0.05 counts as clear."
    ]


def conclusions(comparison: Comparison, omit: Collection[str] = ()) -> list[str]:
    """Which run is best, whether its lead is real, and whether the grid was wide enough.

    Runs are named by their settings other than those in `omit`.
    """

    def name(standing: Standing) -> str:
        shown = {k: v for k, v in standing.settings.items() if k not in omit}
        return assignments(shown) or standing.result.id

    lines = [_leader(comparison, name), _corrected(comparison), _lead(comparison, name)]
    lines += [
        f"The best {edge['key']} lies at the edge of the grid: "
        f"{spell(edge['value'])} is the {edge['side']} value compared."
        for edge in comparison.edges
    ]
    return [line for line in (*lines, *comparison.notes) if line]


def _leader(comparison: Comparison, name: Callable[[Standing], str]) -> str:
    best, total = comparison.standings[0], len(comparison.standings)
    score = f"{best.result.headline} {score_text(best.result, best.result.score)}"
    if best.interval:
        score += f" (95% interval {score_text(best.result, *best.interval)})"
    tied = len(comparison.having("tied"))
    if tied == total - 1:
        return f"{'Both' if total == 2 else f'All {total:,}'} runs tie at {score}."
    sharing = f", tied with {counted(tied, 'other')}" if tied else ""
    return f"Best: {name(best)}{sharing}, at {score}."


def _corrected(comparison: Comparison) -> str:
    if comparison.corrected is None:
        return ""
    score = f"{comparison.best.headline} {score_text(comparison.best, comparison.corrected)}"
    return f"Corrected for having been picked as the best: {score}."


def _lead(comparison: Comparison, name: Callable[[Standing], str]) -> str:
    if comparison.having("untested"):
        return f"The differences were not tested: {comparison.untested}."

    def some(standings: list[Standing]) -> str:
        if len(standings) > _MOST_NAMED:
            return counted(len(standings), "run")
        *others, last = map(name, standings)
        return " and ".join(filter(None, [", ".join(others), last]))

    sentences = []
    if worse := comparison.having("worse"):
        sentences.append(f"Clearly worse: {some(worse)}.")
    if unclear := comparison.having("unclear"):
        whom = some(unclear) if worse or comparison.having("mixed") else "the rest"
        sentences.append(f"The lead over {whom} could be chance.")
    if mixed := comparison.having("mixed"):
        sentences.append(f"Clearly better in one direction, though behind overall: {some(mixed)}.")
    return " ".join(sentences)


def setting_columns(settings: Sequence[Mapping[str, Any]]) -> dict[str, list[str]]:
    """A column for each key. Several that only some runs have share one, or it would be sparse."""
    keys = list(dict.fromkeys(key for each in settings for key in each))
    rare = [key for key in keys if not all(key in each for each in settings)]
    merged = rare if len(rare) > 1 else []
    columns = {
        key: [spell(each[key]) if key in each else "" for each in settings]
        for key in keys
        if key not in merged
    }
    if merged:
        columns["with"] = [assignments({k: s[k] for k in merged if k in s}) for s in settings]
    return columns


def ranking_table(
    comparison: Comparison, caption: str = "", most: int | None = None, with_ids: bool = True
) -> Table:
    """Best first, with the winners shaded."""
    standings, best = comparison.standings, comparison.best
    labels = setting_columns([standing.settings for standing in standings])
    if with_ids or not labels:
        labels = {"run": [standing.result.id for standing in standings], **labels}
    rows: list[list[Cell]] = []
    for place, standing in enumerate(standings[:most]):
        result, p = standing.result, standing.p_adjusted
        has_gap = result is not best and result.score is not None and best.score is not None
        cells = [
            *(column[place] for column in labels.values()),
            score_text(best, result.score),
            score_text(best, *standing.interval or [None]),
            score_text(best, abs((best.score or 0) - (result.score or 0))) if has_gap else "",
            "" if p is None else p_value(p),
            MARKS.get(standing.verdict, "could be chance" if comparison.test else ""),
        ]
        is_top = standing.verdict in ("best", "tied")
        rows.append([Shaded(cell, 0.3) if is_top else cell for cell in cells])
    headers = [*labels, best.headline, "95% interval", "behind", "p", ""]
    return Table(caption + portion(len(rows), len(standings), "jobs"), headers, rows, len(labels))
