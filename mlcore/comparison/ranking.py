"""Rank runs, and test each against the best."""

import hashlib
import math
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, Literal

import numpy as np

from mlcore.comparison.grid import Settings, edges, telling_settings
from mlcore.comparison.methods import Method, choose_method, why_untestable
from mlcore.comparison.pairing import same_rows, why_apart
from mlcore.dataset import Array
from mlcore.errors import InputError, listing
from mlcore.scoring.intervals import Interval, intervals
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
            "test": self.test,
            "untested": self.untested,
            "level": LEVEL,
            "runs": [standing.to_dict() for standing in self.standings],
            "edges": self.edges,
            "failed": [result.id for result in self.failed],
        }

    def __repr__(self) -> str:
        from mlcore.views.comparison import describe_comparison

        return describe_comparison(self)


def compare_results(results: Sequence[Result], untested: str | None = None) -> Comparison:
    """Compare the finished runs; a reason in `untested` only ranks them.

    Raises `InputError` unless there are two or more, all scored on the same rows.
    """
    finished = [result for result in results if result.status == "finished"]
    _require_comparable(finished)
    pairs = sorted(
        zip(finished, telling_settings(finished), strict=True), key=lambda pair: -_merit(pair[0])
    )
    best = pairs[0][0]
    standings = [
        Standing(result, settings, "tied" if _merit(result) == _merit(best) else "untested")
        for result, settings in pairs
    ]
    standings[0].verdict = "best"
    method, untested = None, untested or why_untestable(best)
    if not untested:
        method = choose_method(best, unit=max(r.metrics.get("rmse") or 0 for r in finished) or 1)
        _test_against_best(standings, method)
    top = [standing.settings for standing in standings if standing.verdict in ("best", "tied")]
    return Comparison(
        standings,
        method.name if method else None,
        untested,
        edges(top, [standing.settings for standing in standings]),
        [result for result in results if result.status == "failed"],
    )


def _merit(result: Result) -> float:
    """The headline, rounded so that two ways of computing one model tie."""
    return -(result.metrics["rmse"] or 0.0) if result.score is None else round(result.score, 12)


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
    """Runs with the same losses make one, so that repeating a run costs the others no power."""

    p_values: list[float]
    leads: Array
    """The best run's mean advantage in each part."""
    rivals: list[Standing] = field(default_factory=list)


def _test_against_best(standings: list[Standing], method: Method) -> None:
    best, *rivals = standings
    own = method.losses(best.result)
    distinct: dict[bytes, _Hypothesis] = {}
    for rival in rivals:
        gaps = list(map(np.subtract, method.losses(rival.result), own))
        if rival.verdict == "tied" and np.allclose(np.concatenate(gaps), 0, atol=1e-9):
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
