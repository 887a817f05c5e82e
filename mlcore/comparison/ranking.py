"""Rank runs, and test each against the best."""

import hashlib
import math
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, Literal

import numpy as np

from mlcore.comparison.common_metric import on_one_metric
from mlcore.comparison.grid import Settings, edges, telling_settings
from mlcore.comparison.methods import Method, Untestable, choose_method
from mlcore.comparison.pairing import same_rows, why_apart
from mlcore.comparison.stored_metrics import intervals
from mlcore.dataset import Array
from mlcore.errors import InputError, listing
from mlcore.scoring.intervals import Interval
from mlcore.scoring.selection_bias import optimism
from mlcore.scoring.significance import holm
from mlcore.storage.formats import FORMAT_VERSION
from mlcore.storage.result import Result

LEVEL = 0.05
Verdict = Literal["best", "tied", "unclear", "worse", "mixed", "untested"]


@dataclass(eq=False)
class Standing:
    """One run, against the best."""

    result: Result
    settings: Settings
    """What tells it from the other runs."""
    verdict: Verdict
    """`unclear` could be chance; `mixed` is clearly ahead in one direction of a swap."""
    p_values: list[float] = field(default_factory=list)
    """Uncorrected; one, or one for each direction."""
    p_adjusted: float | None = None
    """The smallest after Holm's correction."""

    @cached_property
    def interval(self) -> Interval | None:
        return intervals(self.result).get(self.result.headline)

    def to_dict(self) -> dict[str, Any]:
        return {
            "id": self.result.id,
            "settings": self.settings,
            "score": self.result.score,
            "interval": self.interval and list(self.interval),
            "verdict": self.verdict,
            "p_values": self.p_values,
            "p_adjusted": self.p_adjusted,
        }


@dataclass(eq=False, repr=False)
class Comparison:
    standings: list[Standing]
    """Best first; equal scores keep their given order."""
    test: str | None
    untested: str | None
    """Why there is no test."""
    edges: list[dict[str, Any]]
    """key, value and side of each setting whose best value is the smallest or largest tried."""
    failed: list[Result]
    corrected: float | None = None
    """The best score, less the optimism of having picked it for being the best."""
    notes: list[str] = field(default_factory=list)

    @property
    def best(self) -> Result:
        return self.standings[0].result

    def having(self, *verdicts: Verdict) -> list[Standing]:
        return [standing for standing in self.standings if standing.verdict in verdicts]

    def to_dict(self) -> dict[str, Any]:
        return {
            "format_version": FORMAT_VERSION,
            "metric": self.best.headline,
            "best": self.best.id,
            "lower_is_better": self.best.lower_is_better,
            "corrected": self.corrected,
            "test": self.test,
            "untested": self.untested,
            "level": LEVEL,
            "runs": [standing.to_dict() for standing in self.standings],
            "edges": self.edges,
            "failed": [result.id for result in self.failed],
            "notes": self.notes,
        }

    def __repr__(self) -> str:
        from mlcore.views.comparison import describe_comparison

        return describe_comparison(self)

    def _repr_html_(self) -> str:
        from mlcore.views.notebook import comparison_html

        return comparison_html(self)


def compare_results(results: Sequence[Result], rank_by: str | None = None) -> Comparison:
    """Compare the finished runs, by the metric that ranked them unless `rank_by` names another.

    Raises `InputError` unless there are two or more, all scored on the same rows.
    """
    finished = [result for result in results if result.status == "finished"]
    _require_comparable(finished)
    finished, notes = on_one_metric(finished, rank_by)
    pairs = sorted(
        zip(finished, telling_settings(finished), strict=True),
        key=lambda pair: -rounded_merit(pair[0]),
    )
    best = pairs[0][0]
    standings = [
        Standing(
            result, settings, "tied" if rounded_merit(result) == rounded_merit(best) else "untested"
        )
        for result, settings in pairs
    ]
    standings[0].verdict = "best"
    method, untested = None, None
    try:
        method = choose_method([result for result, _ in pairs])
    except Untestable as reason:
        untested = str(reason)
    if method:
        _test_against_best(standings, method)
        if any(standing.verdict == "untested" for standing in standings):
            untested = f"{best.headline} is undefined for some of the runs"
    top = [standing.settings for standing in standings if standing.verdict in ("best", "tied")]
    return Comparison(
        standings,
        method.name if method else None,
        untested,
        edges(top, [standing.settings for standing in standings]),
        [result for result in results if result.status == "failed"],
        _corrected(best, method) if method else None,
        notes,
    )


def rounded_merit(result: Result) -> float:
    """Rounded, so that two ways of computing one model tie."""
    if result.merit is not None:
        return float(f"{result.merit:.12g}")
    if result.data["classes"] or result.evaluation["distinct_rows"] > 1:
        return -math.inf
    # One row has no variance to explain, but it has an error.
    made = result.predictions
    return -float(np.abs(made.actual - made.predicted).mean())


def _corrected(best: Result, method: Method) -> float:
    sign = -1 if best.lower_is_better else 1
    merits = [sign * np.concatenate(parts) for parts in method.values.values()]
    return (best.score or 0.0) - sign * optimism(merits)


def _require_comparable(results: Sequence[Result]) -> None:
    if len(results) < 2:
        raise InputError(
            f"A comparison needs two or more finished runs, and got {len(results)}. "
            "Name several runs, or a sweep."
        )
    groups = same_rows(results)
    if len(groups) > 1:
        other = groups[1][0]
        run, reason = next((r, why) for r in groups[0] if (why := why_apart(r, other)))
        largest = max(groups, key=len)
        advice = (
            f"These can be compared: {listing((result.id for result in largest), 6)}."
            if len(largest) > 1
            else "Give them the same dataset, select, evaluator and seed."
        )
        raise InputError(
            f"{run.id} ({run.name}) and {other.id} ({other.name}) were not scored on the same "
            f"rows: {reason}. {advice}"
        )


@dataclass
class _Hypothesis:
    """Runs with the same errors make one, so that repeating a run costs the others no power."""

    p_values: list[float]
    leads: Array
    """The best run's mean advantage in each part."""
    rivals: list[Standing] = field(default_factory=list)


def _test_against_best(standings: list[Standing], method: Method) -> None:
    best, *rivals = standings
    own, sign = method.values[best.result], -1 if best.result.lower_is_better else 1
    rounding = 1e-9 * max(np.abs(part).max() for part in own)
    distinct: dict[bytes, _Hypothesis] = {}
    for rival in rivals:
        if rival.result not in method.values:
            continue
        gaps = [sign * gap for gap in map(np.subtract, own, method.values[rival.result])]
        if rival.verdict == "tied" and np.abs(np.concatenate(gaps)).max() <= rounding:
            rival.p_values, rival.p_adjusted = [1.0] * len(gaps), 1.0
            continue
        key = hashlib.sha256(np.concatenate(gaps).data).digest()
        if key not in distinct:
            leads = np.array([gap.mean() for gap in gaps])
            distinct[key] = _Hypothesis(list(map(method.p_value, gaps)), leads)
        distinct[key].rivals.append(rival)
    # The best was picked after seeing the scores, so any pair could have been the one tested.
    family = math.comb(len(distinct) + 1, 2) * len(own)
    adjusted = holm(np.array([hypothesis.p_values for hypothesis in distinct.values()]), family)
    for hypothesis, corrected in zip(distinct.values(), adjusted, strict=True):
        clear = hypothesis.leads[corrected < LEVEL]
        for rival in hypothesis.rivals:
            rival.p_values, rival.p_adjusted = hypothesis.p_values, float(corrected.min())
            if rival.verdict != "tied":
                rival.verdict = "mixed" if any(clear < 0) else "worse" if clear.size else "unclear"
