"""Methods compared over several datasets or seeds."""

import re
from collections.abc import Iterator, Sequence

from mlcore.comparison.across import Benchmark
from mlcore.comparison.ranking import LEVEL
from mlcore.errors import counted, listing
from mlcore.pages.blocks import Block, Cell, Page, Shaded, Table, portion
from mlcore.views.exports import RENDERERS, as_csv
from mlcore.views.phrases import p_value, score_text
from mlcore.views.setup import setup_facts

_MOST_PAIRS = 15
_MOST_IN_SHORT = 8, 40
"""How many methods and datasets are shown under a sweep, which may have hundreds."""


def describe_benchmark(benchmark: Benchmark, output: str = "text") -> str:
    if output != "csv":
        return RENDERERS[output](benchmark_view(benchmark))
    rows: list[list[object]] = [
        [name, runs[0].headline, *(run.score for run in runs)]
        for name, runs in zip(benchmark.datasets, benchmark.results, strict=True)
    ]
    rows.append(["mean rank", None, *benchmark.mean_ranks])
    return as_csv(["dataset", "metric", *benchmark.methods], rows)


def benchmark_view(benchmark: Benchmark) -> Page:
    results = [run for runs in benchmark.results for run in runs]
    sections = {"Ranking": list(benchmark_blocks(benchmark))}
    return Page("Comparison", counted(len(results), "run"), [setup_facts(results)], sections)


def benchmark_blocks(benchmark: Benchmark, in_short: bool = False) -> Iterator[Block]:
    width, height = _MOST_IN_SHORT if in_short else (None, None)
    short = _short_names(benchmark.methods) | _short_names(benchmark.datasets)
    methods = [short[method] for method in benchmark.methods[:width]]
    rows: list[list[Cell]] = []
    for name, runs in zip(benchmark.datasets[:height], benchmark.results, strict=False):
        top = max((run.merit for run in runs if run.merit is not None), default=None)
        scores = (
            Shaded(score_text(run, run.score), 0.3)
            if run.merit == top
            else score_text(run, run.score)
            for run in runs[:width]
        )
        rows.append([short[name], runs[0].headline, *scores])
    caption = "Scores on each dataset, best mean rank first"
    caption += portion(len(rows), len(benchmark.datasets), "datasets")
    caption += portion(len(methods), len(benchmark.methods), "methods")
    rows.append(["mean rank", "", *(f"{rank:.2f}" for rank in benchmark.mean_ranks[:width])])
    yield Table(caption, ["dataset", "metric", *methods], rows, left=2)
    if pairs := sorted(benchmark.pairs, key=lambda pair: pair[2])[: width and _MOST_PAIRS]:
        lines = [
            (short[a], short[b], p_value(p), "clear" if p < LEVEL else "could be chance")
            for a, b, p in pairs
        ]
        caption = "Wilcoxon's test of each pair, after Holm's correction"
        caption += portion(len(lines), len(benchmark.pairs), "pairs")
        yield Table(caption, ["ahead", "behind", "p", ""], lines, left=2)
    yield "\n".join(_conclusions(benchmark))


def _short_names(names: Sequence[str]) -> dict[str, str]:
    """`model=knn` as `knn`, and a path as its file's name, if that still tells them apart."""
    short = [re.sub(r"\A(?:model|dataset)=|\bpath=(?:[^=]*[/\\])?", "", name) for name in names]
    return dict(zip(names, short if len(set(short)) == len(names) else names, strict=True))


def _conclusions(benchmark: Benchmark) -> Iterator[str]:
    ranks = dict(zip(benchmark.methods, benchmark.mean_ranks, strict=True))
    best = [method for method, rank in ranks.items() if rank == benchmark.mean_ranks[0]]
    yield f"Best mean rank: {listing(best, 3)}, at {benchmark.mean_ranks[0]:.2f}."
    if (p := benchmark.friedman_p) is not None:
        verdict = "the methods differ" if p < LEVEL else "the differences could be chance"
        yield f"By Friedman's test, {verdict} (p {p_value(p)})."
    if benchmark.untested:
        yield f"The differences were not tested: {benchmark.untested}."
    yield from benchmark.notes
    if benchmark.failed:
        yield f"Left out as failed: {listing((run.id for run in benchmark.failed), 5)}."
