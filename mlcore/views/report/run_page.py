"""The report of one run."""

from collections.abc import Iterator, Mapping
from datetime import datetime

import numpy as np

from mlcore.components.registry import Registry
from mlcore.pages.blocks import Beside, Block, Code, Facts, Notes, Page, Score, Scores, Table
from mlcore.scoring.intervals import intervals
from mlcore.storage.result import Result
from mlcore.views.phrases import mistakes, number, setup, span
from mlcore.views.report.classes import class_blocks
from mlcore.views.report.mistakes import mistake_blocks
from mlcore.views.report.model_plots import fit_plots, threshold_plots
from mlcore.views.report.reproducing import reproduction_blocks
from mlcore.views.report.score_plots import learning_curves
from mlcore.views.report.sources import ReportSources
from mlcore.views.run import fold_summary, fold_table, learned_lines

_MOST_FOLDS = 15


def run_page(result: Result, registry: Registry) -> Page:
    sources = ReportSources(registry)
    if result.status == "failed":
        sections: dict[str, list[Block]] = {"The run failed": [Code(result.error or "")]}
    else:
        data = sources.data(result)
        plots = []
        if data:
            plots += sources.collect("the thresholds", threshold_plots(result, data, registry))
            plots += sources.collect("the fitted model", fit_plots(result, data, registry))
        sections = {
            "Scores": sources.collect("the scores", _scores(result)),
            "Model": [*_learned(result), *([Beside(plots)] if plots else [])],
            "Classes": list(class_blocks(result)),
            "Mistakes": sources.collect("the mistakes", mistake_blocks(result, data)),
        }
    return Page(
        "report",
        result.name,
        f"Run {result.id}, {started(result.started)}",
        [setup_facts(setup(result), result), Notes([*result.notes, *sources.notes])],
        {**sections, "Reproduce": [*reproduction_blocks(result, registry), *versions(result)]},
    )


def setup_facts(lines: Mapping[str, str], result: Result) -> Facts:
    """The dataset's line is followed by how its source was read."""
    is_its_own = lines["dataset"] == setup(result)["dataset"]
    decisions = result.data.get("decisions", ()) if is_its_own else ()
    return Facts({**lines, "dataset": "\n".join([lines["dataset"], *decisions])})


def started(stamp: str) -> str:
    return f"{datetime.fromisoformat(stamp):%Y-%m-%d %H:%M %Z}" if stamp else "not started"


def versions(result: Result) -> Iterator[Block]:
    if result.versions:
        yield f"Run with {', '.join(f'{name} {each}' for name, each in result.versions.items())}."


def _scores(result: Result) -> Iterator[Block]:
    ranges = intervals(result)
    yield Scores(
        [
            Score(name, number(value, name), span(ranges[name], name) if name in ranges else "")
            for name, value in result.metrics.items()
        ]
    )
    sentences = ["Under each score is its 95% interval"] if ranges else []
    if result.evaluation["on_training_rows"]:
        sentences.append("These are scores on the training rows, so they have no intervals")
    if result.confusion:
        matrix = np.array(result.confusion["matrix"])
        sentences += [f"{matrix.trace():,} of {matrix.sum():,} right", *mistakes(result)]
    if sentences:
        yield ". ".join(sentences) + "."
    if result.evaluation["is_curve"]:
        yield from learning_curves([result])
    if len(result.folds) > _MOST_FOLDS or result.evaluation["is_curve"] or not result.folds:
        yield from filter(None, [". ".join(fold_summary(result))])
    elif len(result.folds) > 1 or result.tuned:
        rows, headers = fold_table(result)
        yield Table("Each split", headers, [list(map(str, row)) for row in rows])


def _learned(result: Result) -> Iterator[Block]:
    if result.learned:
        caption = "What it learned" + ("" if len(result.folds) == 1 else " in the first split")
        yield Code("\n".join(learned_lines(result)), caption)
