"""The parts of a result that every view words the same way."""

from collections.abc import Collection, Mapping, Sized
from typing import Any

from mlcore.parameters.spelling import spell
from mlcore.scoring.metrics import confused_pairs, worst_class
from mlcore.storage.records import Config
from mlcore.storage.result import Result

_FRACTIONS = ("accuracy", "precision", "recall", "f1", "r2")


def number(value: float | None, metric: str = "accuracy") -> str:
    """Scores between 0 and 1 get four decimals; errors, which have a unit, five digits."""
    if value is None:
        return "-"
    is_fraction = any(word in metric for word in _FRACTIONS) and abs(value) < 1000
    return f"{value:.4f}" if is_fraction else f"{value:.5g}"


def span(interval: tuple[float, float], metric: str = "accuracy") -> str:
    return " to ".join(number(end, metric) for end in interval)


def counted(count: int, noun: str) -> str:
    plural = "es" if noun.endswith("s") else "s"
    return f"{count:,} {noun}{'' if count == 1 else plural}"


def assignments(values: Mapping[str, Any]) -> str:
    """The parameters that have a value, as they would be typed."""
    unset: tuple[Any, ...] = (None, [], {})
    return " ".join(f"{k}={spell(v)}" for k, v in values.items() if k != "name" and v not in unset)


def selection(config: Config) -> str:
    """The dataset's name, and whatever narrows it."""
    narrowed = {
        key: value for key, value in config["select"].items() if (key, value) != ("part", "all")
    }
    if narrowed["take"] is None:
        del narrowed["sample"]
    return f"{config['dataset']['name']} {assignments(narrowed)}".strip()


def data_size(rows: int, columns: Sized, classes: Sized, target: str) -> str:
    outcome = counted(len(classes), "class") if classes else f"target {target}"
    return f"{counted(rows, 'row')}, {counted(len(columns), 'column')}, {outcome}"


def setup(result: Result, omit: Collection[str] = ()) -> dict[str, str]:
    """What was run on what, a line for each part; `omit` holds full keys such as `model.k`."""
    config, data = result.config, result.data
    tuned = [key for key in config["tune"] or () if key != "evaluator"]
    lines = {}
    for kind in ("dataset", "features", "model"):
        fixed = {k: v for k, v in config[kind].items() if f"{kind}.{k}" not in (*tuned, *omit)}
        lines[kind] = f"{config[kind]['name']} {assignments(fixed)}".strip()
    lines["evaluator"] = config["evaluator"]["name"]
    if result.status == "failed":
        return lines
    size = data_size(data["rows"], data["columns"], data["classes"], data["target"])
    lines["dataset"] = f"{selection(config)}: {size}"
    if chooser := result.features["chosen_by"]:
        lines["features"] += f" (chosen by {chooser})"
    if tune := config["tune"]:
        inner = tune["evaluator"]["name"]
        lines["tuned"] = f"{', '.join(tuned)}, by {inner} inside each split"
    if description := result.evaluation["description"]:
        lines["evaluator"] += f": {description}"
    return lines


def mistakes(result: Result) -> list[str]:
    """The worst class and the most confused pair; nothing when every row was right."""
    worst = worst_class(result.per_class)
    if not (worst and result.confusion):
        return []
    ((first, second, rows),) = confused_pairs(result.confusion, 1)
    return [
        f"Worst class: {worst['label']} (recall {number(worst['recall'])})",
        f"Most confused pair: {first} and {second} ({counted(rows, 'row')})",
    ]
