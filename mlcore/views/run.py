"""One run, as far as its `result.json` tells. A report adds plots and rows to this view."""

from collections import Counter
from collections.abc import Iterator
from statistics import fmean

from mlcore.comparison.stored_metrics import intervals, main_metrics
from mlcore.errors import counted
from mlcore.pages.blocks import Beside, Block, Code, Detail, Notes, Page, Score, Scores, Table
from mlcore.parameters.spelling import assignments
from mlcore.storage.result import Result
from mlcore.views.classes import class_blocks
from mlcore.views.importance import importance_blocks
from mlcore.views.learned import learned_blocks
from mlcore.views.phrases import rounded, score_text, shareable, started
from mlcore.views.setup import setup_facts

_MOST_FOLDS = 10


def run_view(result: Result) -> Page:
    sections: dict[str, list[Block]] = {
        "The run failed": [Code(f"Failed: {shareable(result.error or '')}")]
    }
    if not result.error:
        sections = {
            "Scores": list(_scores(result)),
            "Classes": list(class_blocks(result)),
            "Model": [*learned_blocks(result), *importance_blocks(result)],
        }
    subtitle = f"Run {result.id}, {started(result.started)}"
    return Page(result.name, subtitle, [setup_facts([result]), Notes(result.notes)], sections)


def _scores(result: Result) -> Iterator[Block]:
    ranges, main = intervals(result), main_metrics(result)
    remarks = {name: f"95% interval {score_text(result, *ends)}" for name, ends in ranges.items()}
    if result.evaluation["on_training_rows"]:
        remarks[result.headline] = "on the training rows"
    yield Scores(
        [
            Score(name, score_text(result, result.metrics[name]), remarks.get(name, ""))
            for name in main
        ]
    )
    others = [
        (name, score_text(result, value), score_text(result, *ranges.get(name, [None])))
        for name, value in result.metrics.items()
        if name not in main and value is not None
    ]
    table = Table("Other metrics", ["metric", "value", "95% interval"], others)
    yield Beside([*_folds(result), *([Detail([table])] if others else [])])


def _folds(result: Result) -> Iterator[Block]:
    folds, headline = result.folds, result.headline
    scores = [fold["metrics"][headline] for fold in folds]
    chosen = [assignments(rounded(values)) for values in result.tuned]
    if result.evaluation["is_curve"]:
        means = [
            (f"{n:,}", score_text(result, fmean(each)))
            for n, each in scores_by_size(result).items()
        ]
        yield Table("By training size", ["training rows", f"mean {headline}"], means, left=0)
    elif 1 < len(folds) <= _MOST_FOLDS:
        rows = [
            [
                str(i),
                f"{fold['train']:,}",
                f"{fold['test']:,}",
                score_text(result, scores[i]),
                *chosen[i : i + 1],
            ]
            for i, fold in enumerate(folds)
        ]
        headers = ["fold", "train", "test", headline, *(["chosen"] if chosen else [])]
        yield Table("Each split", headers, rows, left=0)
        return
    elif len(known := [score for score in scores if score is not None]) == len(folds) > 1:
        yield f"{len(folds):,} folds: {headline} from {score_text(result, min(known), max(known))}"
    if counts := Counter(chosen).most_common(_MOST_FOLDS):
        yield "\n".join(f"Chosen in {counted(n, 'split')}: {values}" for values, n in counts)


def scores_by_size(result: Result) -> dict[int, list[float]]:
    """A learning curve: the headline of each split, by its number of training rows."""
    by_size: dict[int, list[float]] = {}
    for fold in result.folds:
        if (score := fold["metrics"][result.headline]) is not None:
            by_size.setdefault(fold["train"], []).append(score)
    return by_size
