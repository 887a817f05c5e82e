"""A sweep, as one table."""

from collections import Counter
from collections.abc import Sequence

from mlcore.display.phrases import number, setup
from mlcore.display.run import describe_setup
from mlcore.result import Result
from mlcore.spelling import spell
from mlcore.terminal import table

_SHOWN = ("accuracy", "balanced_accuracy", "f1_macro", "r2", "rmse", "mae")


def describe_sweep(results: Sequence[Result]) -> str:
    finished = [result for result in results if result.status == "finished"]
    return "\n\n".join(filter(None, [_shared_setup(finished), _table(results, finished)]))


def _shared_setup(results: Sequence[Result]) -> str:
    if not results:
        return ""
    first, *others = map(setup, results)
    shared = tuple(part for part in first if all(o.get(part) == first[part] for o in others))
    return describe_setup(results[0], shared)


def _table(results: Sequence[Result], finished: Sequence[Result]) -> str:
    keys = list(dict.fromkeys(key for result in results for key in result.varied))
    metrics = [name for name in _SHOWN if any(name in result.metrics for result in finished)]
    # Two folds are the two directions of a swap, each worth seeing.
    directions = 2 if any(len(result.folds) == 2 for result in finished) else 0
    chosen = len({r.config["features"]["name"] for r in finished if r.features["chosen_by"]}) > 1
    best = _best(finished)
    rows = []
    for job, result in enumerate(results):
        row = [job, *(spell(result.varied[key]) if key in result.varied else "" for key in keys)]
        if chosen:
            row.append(result.config["features"]["name"])
        row += [number(result.metrics.get(name), name) for name in metrics]
        folds = result.folds if len(result.folds) == directions else ()
        scores = [number(fold["metrics"][result.headline]) for fold in folds]
        row += scores or ["-"] * directions
        rows.append([*row, "failed" if result.error else "* best" if result in best else ""])
    labels = ["job", *keys, *(["features used"] if chosen else [])]
    return table(
        rows, [*labels, *metrics, *(f"fold {n}" for n in range(directions)), ""], len(labels)
    )


def _best(results: Sequence[Result]) -> list[Result]:
    """The top score on each dataset: scores on different data do not compete."""

    def contest(result: Result) -> str:
        return spell([result.config["dataset"], result.config["select"]])

    scored = [
        (contest(result), result.score, result) for result in results if result.score is not None
    ]
    top: dict[str, float] = {}
    for name, score, _ in scored:
        top[name] = max(score, top.get(name, score))
    entries = Counter(name for name, _, _ in scored)
    return [
        r
        for name, score, r in scored
        if score == top[name] and (entries[name] > 1 or len(top) == 1)
    ]
