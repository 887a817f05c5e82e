"""One finished run."""

from collections import Counter
from collections.abc import Iterator, Sequence
from statistics import fmean
from typing import Any

from mlcore.comparison.intervals import intervals
from mlcore.display.phrases import assignments, counted, mistakes, number, setup, span
from mlcore.result import Result
from mlcore.spelling import spell
from mlcore.terminal import table

MOST_CLASSES = 20
_MOST_FOLDS = 10
_MOST_CHARACTERS = 300


def describe_run(result: Result) -> str:
    blocks = [
        describe_setup(result),
        table(metric_rows(result), left=3),
        _folds(result),
        *_classes(result),
        describe_learned(result),
    ]
    return "\n\n".join(filter(None, blocks))


def describe_setup(result: Result, parts: tuple[str, ...] | None = None) -> str:
    rows = []
    for part, line in setup(result).items():
        if parts is None or part in parts:
            rows.append((part, line))
            if part == "dataset":
                rows += [("", decision) for decision in result.data.get("decisions", ())]
    return table(rows, left=2)


def describe_shared_setup(results: Sequence[Result]) -> str:
    """The parts of the experiment that all these finished runs have in common."""
    if not results:
        return ""
    first, *others = map(setup, results)
    shared = tuple(part for part in first if all(o.get(part) == first[part] for o in others))
    return describe_setup(results[0], shared)


def metric_rows(result: Result) -> list[tuple[str, str, str]]:
    """Each metric with its value; beside the headline, its count and its interval."""
    remarks = []
    if result.confusion:
        matrix = result.confusion["matrix"]
        right, total = sum(row[i] for i, row in enumerate(matrix)), sum(map(sum, matrix))
        remarks.append(f"{right:,} of {total:,} right")
    if interval := intervals(result).get(result.headline):
        remarks.append(f"95% interval {span(interval)}")
    return [
        (name, number(value, name), "; ".join(remarks) if name == result.headline else "")
        for name, value in result.metrics.items()
    ]


def _folds(result: Result) -> str:
    folds, headline = result.folds, result.headline
    if result.evaluation["is_curve"]:
        by_size: dict[int, list[float]] = {}
        for fold in folds:
            if fold["metrics"][headline] is not None:
                by_size.setdefault(fold["train"], []).append(fold["metrics"][headline])
        rows = [(f"{size:,}", number(fmean(scores))) for size, scores in by_size.items()]
        return table(rows, ["training rows", f"mean {headline}"], left=0)
    if not 1 < len(folds) <= _MOST_FOLDS:
        return _fold_summary(result)
    chosen = [[assignments(values)] for values in result.tuned] or [[]] * len(folds)
    lines = [
        (
            index,
            f"{fold['train']:,}",
            f"{fold['test']:,}",
            number(fold["metrics"][headline]),
            *values,
        )
        for index, (fold, values) in enumerate(zip(folds, chosen, strict=True))
    ]
    return table(
        lines, ["fold", "train", "test", headline, *(["chosen"] if result.tuned else [])], left=0
    )


def _fold_summary(result: Result) -> str:
    lines = []
    scores = [fold["metrics"][result.headline] for fold in result.folds]
    if len(scores) > 1 and None not in scores:
        lines.append(
            f"{len(scores):,} folds: {result.headline} from {span((min(scores), max(scores)))}"
        )
    chosen = Counter(map(assignments, result.tuned)).most_common(_MOST_FOLDS)
    lines += [f"Chosen in {counted(count, 'split')}: {values}" for values, count in chosen]
    return "\n".join(lines)


def confusion_table(confusion: dict[str, Any]) -> tuple[list[tuple[Any, ...]], list[str]]:
    """Rows and headers."""
    labels = confusion["labels"]
    rows = [(label, *row) for label, row in zip(labels, confusion["matrix"], strict=True)]
    return rows, ["actual \\ predicted", *labels]


def _classes(result: Result) -> Iterator[str]:
    if not result.confusion:
        return
    labels, figures = result.confusion["labels"], result.per_class
    if len(labels) <= MOST_CLASSES:
        yield table(*confusion_table(result.confusion))
        title = "class"
    else:
        tested = (figure for figure in figures if figure["support"])
        figures = sorted(tested, key=lambda figure: figure["recall"])[:MOST_CLASSES]
        title = f"worst {len(figures)} of {len(labels):,} classes"
    scores = ("precision", "recall", "f1")
    rows = [
        (c["label"], *(number(c[score]) for score in scores), f"{c['support']:,}") for c in figures
    ]
    yield table(rows, [title, *scores, "rows"])
    yield "\n".join(mistakes(result))


def describe_learned(result: Result) -> str:
    if not result.learned:
        return ""
    lines = result.learned.get("text") or [f"{k}: {_brief(v)}" for k, v in result.learned.items()]
    title = "Learned:" if len(result.folds) == 1 else "Learned in the first fold:"
    return "\n".join([title, *(f"  {line}" for line in lines)])


def _brief(value: Any) -> str:
    text = spell(_rounded(value))
    return (
        text
        if len(text) <= _MOST_CHARACTERS
        else f"{text[:_MOST_CHARACTERS]}... (all in result.json)"
    )


def _rounded(value: Any) -> Any:
    if isinstance(value, list):
        return [_rounded(item) for item in value[:_MOST_CHARACTERS]]
    return float(f"{value:.5g}") if isinstance(value, float) else value
