"""One finished run."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from statistics import fmean
from typing import Any, Final

from mlcore.parameters.spelling import spell
from mlcore.scoring.intervals import intervals
from mlcore.storage.records import ClassFigures, Confusion
from mlcore.storage.result import Result
from mlcore.system.terminal import table
from mlcore.views.phrases import assignments, counted, mistakes, number, setup, span

MOST_CLASSES_SHOWN = 20
_MOST_FOLDS = 10
_MOST_CHARACTERS = 300


def describe_run(result: Result) -> str:
    blocks = [
        describe_setup(setup(result), result),
        table(metric_rows(result), left=3),
        _folds(result),
        *_classes(result),
        describe_learned(result),
    ]
    return "\n\n".join(filter(None, blocks))


def describe_setup(lines: Mapping[str, str], result: Result) -> str:
    rows = []
    for part, line in lines.items():
        rows.append((part, line))
        if part == "dataset":
            rows += [("", decision) for decision in result.data.get("decisions", ())]
    return table(rows, left=2)


def describe_shared_setup(results: Sequence[Result]) -> str:
    return describe_setup(shared_setup(results), results[0]) if results else ""


def shared_setup(results: Sequence[Result]) -> dict[str, str]:
    """The parts of the experiment that all these finished runs have in common."""
    differing = {
        f"{kind}.{key}"
        for kind in ("features", "model")
        for key, value in results[0].config[kind].items()
        if any(result.config[kind].get(key) != value for result in results)
    }
    first, *others = (setup(result, differing) for result in results)
    return {part: line for part, line in first.items() if all(o.get(part) == line for o in others)}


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
        by_size = scores_by_size(result)
        rows = [(f"{size:,}", number(fmean(scores))) for size, scores in by_size.items()]
        return table(rows, ["training rows", f"mean {headline}"], left=0)
    if not 1 < len(folds) <= _MOST_FOLDS:
        return "\n".join(fold_summary(result))
    return table(*fold_table(result), left=0)


def scores_by_size(result: Result) -> dict[int, list[float]]:
    """A learning curve: the headline of each split, by its number of training rows."""
    by_size: dict[int, list[float]] = {}
    for fold in result.folds:
        if (score := fold["metrics"][result.headline]) is not None:
            by_size.setdefault(fold["train"], []).append(score)
    return by_size


def fold_table(result: Result) -> tuple[list[tuple[Any, ...]], list[str]]:
    """Rows and headers."""
    folds, headline = result.folds, result.headline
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
    return lines, ["fold", "train", "test", headline, *(["chosen"] if result.tuned else [])]


def fold_summary(result: Result) -> list[str]:
    lines = []
    scores = [s for fold in result.folds if (s := fold["metrics"][result.headline]) is not None]
    if len(scores) == len(result.folds) > 1:
        lines.append(
            f"{len(scores):,} folds: {result.headline} from {span((min(scores), max(scores)))}"
        )
    chosen = Counter(map(assignments, result.tuned)).most_common(_MOST_FOLDS)
    lines += [f"Chosen in {counted(count, 'split')}: {values}" for values, count in chosen]
    return lines


def confusion_table(confusion: Confusion) -> tuple[list[tuple[Any, ...]], list[str]]:
    """Rows and headers."""
    labels = confusion["labels"]
    rows = [(label, *row) for label, row in zip(labels, confusion["matrix"], strict=True)]
    return rows, ["actual \\ predicted", *labels]


def _classes(result: Result) -> Iterator[str]:
    if not result.confusion:
        return
    if len(result.per_class) <= MOST_CLASSES_SHOWN:
        yield table(*confusion_table(result.confusion))
    yield table(*class_table(result.per_class))
    yield "\n".join(mistakes(result))


def class_table(per_class: list[ClassFigures]) -> tuple[list[tuple[Any, ...]], list[str]]:
    """Rows and headers; of many classes, those with the lowest recall."""
    figures, title = per_class, "class"
    if len(per_class) > MOST_CLASSES_SHOWN:
        tested = (figure for figure in figures if figure["support"])
        figures = sorted(tested, key=lambda figure: figure["recall"])[:MOST_CLASSES_SHOWN]
        title = f"worst {len(figures)} of {len(per_class):,} classes"
    scores: Final = ("precision", "recall", "f1")
    rows = [
        (c["label"], *(number(c[score]) for score in scores), f"{c['support']:,}") for c in figures
    ]
    return rows, [title, *scores, "rows"]


def describe_learned(result: Result) -> str:
    if not result.learned:
        return ""
    title = "Learned:" if len(result.folds) == 1 else "Learned in the first fold:"
    return "\n".join([title, *(f"  {line}" for line in learned_lines(result))])


def learned_lines(result: Result) -> list[str]:
    return result.learned.get("text") or [f"{k}: {_brief(v)}" for k, v in result.learned.items()]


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
