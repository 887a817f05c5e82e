"""Compare methods over several datasets or seeds, by their ranks on each."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import combinations
from typing import Any

import numpy as np

from mlcore.comparison.common_metric import on_one_metric
from mlcore.comparison.grid import Settings, telling_settings
from mlcore.comparison.pairing import same_rows
from mlcore.comparison.ranking import LEVEL, rounded_merit
from mlcore.comparison.stored_metrics import metrics_of
from mlcore.dataset import Array
from mlcore.errors import listing
from mlcore.parameters.spelling import assignments
from mlcore.scoring.significance import friedman, holm, wilcoxon
from mlcore.storage.formats import FORMAT_VERSION
from mlcore.storage.result import Result

_FEWEST_DATASETS = 6
"""With fewer, even a method that always wins does not reach a p of 0.05."""


@dataclass(eq=False, repr=False)
class Benchmark:
    datasets: list[str]
    """What tells each set of scored rows from the others."""
    methods: list[str]
    """The best mean rank first."""
    results: list[list[Result]]
    """For each dataset, each method's run."""
    mean_ranks: list[float]
    friedman_p: float | None
    """Whether the methods differ at all; it takes three of them."""
    pairs: list[tuple[str, str, float]]
    """The method with the better mean rank, the other, and Wilcoxon's p after Holm's correction."""
    untested: str | None
    """Why there are no tests."""
    notes: list[str]
    failed: list[Result]

    def to_dict(self) -> dict[str, Any]:
        return {
            "format_version": FORMAT_VERSION,
            "methods": self.methods,
            "datasets": [
                {
                    "name": name,
                    "metric": runs[0].headline,
                    "lower_is_better": runs[0].lower_is_better,
                    "ids": [run.id for run in runs],
                    "scores": [run.score for run in runs],
                }
                for name, runs in zip(self.datasets, self.results, strict=True)
            ],
            "mean_ranks": self.mean_ranks,
            "friedman_p": self.friedman_p,
            "pairs": [{"better": a, "worse": b, "p_adjusted": p} for a, b, p in self.pairs],
            "untested": self.untested,
            "level": LEVEL,
            "notes": self.notes,
            "failed": [result.id for result in self.failed],
        }

    def __repr__(self) -> str:
        from mlcore.views.benchmark import describe_benchmark

        return describe_benchmark(self)

    def _repr_html_(self) -> str:
        from mlcore.views.notebook import benchmark_html

        return benchmark_html(self)


def compare_across(results: Sequence[Result], rank_by: str | None = None) -> Benchmark | None:
    """None unless two or more methods all finished on two or more sets of rows."""
    groups = same_rows([result for result in results if result.status == "finished"])
    if len(groups) < 2:
        return None
    datasets, by_method = _arrange(groups)
    tried = list(dict.fromkeys(method for runs in by_method for method in runs))
    methods = [method for method in tried if all(method in runs for runs in by_method)]
    if len(methods) < 2:
        return None
    rows = [on_one_metric([runs[method] for method in methods], rank_by) for runs in by_method]
    table = [runs for runs, _ in rows]
    notes = list(dict.fromkeys(note for _, own in rows for note in own))
    if missing := [method for method in tried if method not in methods]:
        notes.append(f"Left out, for lack of a run on every dataset: {listing(missing, 5)}.")

    from scipy.stats import rankdata

    merits = np.array([_merits(runs) for runs in table])
    ranks = rankdata(-merits, axis=1).mean(axis=0)
    order = np.argsort(ranks, kind="stable").tolist()
    methods, table = [methods[i] for i in order], [[runs[i] for i in order] for runs in table]
    independent = _by_dataset(merits[:, order], table, notes)
    untested = None
    if any(runs[0].evaluation["on_training_rows"] for runs in table):
        untested = "scores on training rows say nothing about new rows"
    elif len(independent) < _FEWEST_DATASETS:
        notes.append(f"Fewer than {_FEWEST_DATASETS} datasets cannot show that a lead is real.")
    return Benchmark(
        datasets,
        methods,
        table,
        ranks[order].tolist(),
        None if untested or len(methods) < 3 else friedman(independent),
        [] if untested else _test_pairs(methods, independent),
        untested,
        notes,
        [result for result in results if result.status == "failed"],
    )


def _arrange(groups: list[list[Result]]) -> tuple[list[str], list[dict[str, Result]]]:
    """Each group's name and its runs by method. A method is what varies within the groups."""
    runs = [run for group in groups for run in group]
    settings = dict(zip(runs, telling_settings([*map(_as_asked, runs)]), strict=True))
    of_method = {
        key
        for group in groups
        for run in group
        for key, value in settings[run].items()
        if key != "rank_by" and any(settings[other].get(key) != value for other in group)
    }

    def name(own: Settings, is_method: bool) -> str:
        shown = (key for key in own if (key in of_method) == is_method and key != "rank_by")
        return assignments({key: own[key] for key in shown})

    return (
        [name(settings[group[0]], False) or group[0].id for group in groups],
        [{name(settings[run], True): run for run in group} for group in groups],
    )


def _as_asked(result: Result) -> Result:
    """A step that chooses another is one method, whatever it chose for each dataset."""
    chooser = result.features["chosen_by"]
    if not chooser:
        return result
    return replace(result, config={**result.config, "features": {"name": chooser}})


def _merits(runs: Sequence[Result]) -> Array:
    """An error in a dataset's own unit becomes a share of the largest; no score comes last."""
    merits: Array = np.array([rounded_merit(run) for run in runs])
    known = merits[np.isfinite(merits)]
    if not known.size:
        return np.zeros(len(runs))
    metric = metrics_of(runs[0]).get(runs[0].headline)
    scale = 1.0 if metric and metric.bounds[1] == 1 else np.abs(known).max() or 1.0
    merits /= scale
    return np.nan_to_num(merits, neginf=known.min() / scale - 1)


def _by_dataset(merits: Array, table: list[list[Result]], notes: list[str]) -> Array:
    """Other splits of one dataset are no further evidence, so their merits are averaged."""
    digests = np.array([runs[0].data["fingerprint"] for runs in table])
    distinct = np.unique(digests)
    if len(distinct) == 1:
        notes.append(
            "These are splits of the same rows, so the tests say whether a lead holds on other "
            "splits, not whether it holds on new rows."
        )
        return merits
    if len(distinct) < len(digests):
        notes.append("The tests count each dataset once, by its mean over the splits.")
    return np.array([merits[digests == digest].mean(axis=0) for digest in distinct])


def _test_pairs(methods: list[str], merits: Array) -> list[tuple[str, str, float]]:
    pairs = list(combinations(range(len(methods)), 2))
    first, second = np.array(pairs).T
    adjusted = holm(wilcoxon(merits[:, first] - merits[:, second]), len(pairs))
    return [(methods[a], methods[b], p) for (a, b), p in zip(pairs, adjusted.tolist(), strict=True)]
