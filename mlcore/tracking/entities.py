"""A run's config, data and scores in MLflow's terms."""

import hashlib
import json
import re
from collections.abc import Iterable
from typing import Any

from mlflow.entities import Dataset, DatasetInput, Metric, Param

from mlcore.config.settings import OPERATIONAL
from mlcore.parameters.spelling import flatten, spell
from mlcore.storage.result import Result, dataset_name
from mlcore.storage.sweeps import Sweep

_MOST_CLASSES = 50
_LONGEST_KEY = 200
_LONGEST_VALUE = 5000
_SIGNS = {"<": "lt_", ">": "gt_", "=": "eq_", "+": "_plus", "%": "_pct"}


def run_name(record: Result | Sweep) -> str:
    return record.name[:250]


def parameters(result: Result) -> list[Param]:
    config = {key: value for key, value in result.config.items() if key not in OPERATIONAL}
    # Null mostly means unset, but of a model or a feature step it can be a choice, as in C=null.
    chosen_null = ("model.", "features.")
    flat = {k: v for k, v in flatten(config).items() if v is not None or k.startswith(chosen_null)}
    for tuned in result.config["tune"] or ():
        if tuned != "evaluator":
            # The config holds a default there, which no split used.
            flat = {k: v for k, v in flat.items() if not f"{k}.".startswith(f"{tuned}.")}
            if chosen := [values.get(tuned) for values in result.tuned]:
                flat[tuned] = chosen[0] if all(v == chosen[0] for v in chosen) else chosen
    flat = {key.removesuffix(".name"): value for key, value in flat.items()}
    if result.data:
        flat |= {f"data.{key}": result.data[key] for key in ("fingerprint", "rows", "target")}
    keys = _safe_keys(flat)
    return [Param(keys[key], spell(value)[:_LONGEST_VALUE]) for key, value in flat.items()]


def metrics(result: Result, timestamp: int) -> list[Metric]:
    values: dict[str, Any] = dict(result.metrics)
    # Every value costs MLflow two rows, so the other intervals stay in result.json.
    ends = result.intervals.get(result.headline, ())
    values |= dict(zip((f"{result.headline}.low", f"{result.headline}.high"), ends, strict=False))
    if len(result.per_class) <= _MOST_CLASSES:
        values |= {f"recall.{c['label']}": c["recall"] for c in result.per_class if c["support"]}
    keys = _safe_keys(values)
    points = [(keys[key], value, 0) for key, value in values.items()]
    if len(result.folds) > 1 and (key := keys.get(result.headline)):
        scores = (fold["metrics"].get(result.headline) for fold in result.folds)
        points += [(f"fold.{key}", score, step) for step, score in enumerate(scores)]
    return [Metric(key, value, timestamp, step) for key, value, step in points if value is not None]


def best(result: Result, timestamp: int) -> list[Metric]:
    """For a sweep's parent, under a name of its own so that it never ranks among the runs."""
    (key,) = _safe_keys([f"best.{result.headline}"]).values()
    return [] if result.score is None else [Metric(key, result.score, timestamp, 0)]


def tags(result: Result) -> dict[str, str]:
    # MLflow shows the description as Markdown, where users' text must stay text.
    notes = (re.sub(r"[\\`*_\[\]<>&|~]", r"\\\g<0>", " ".join(n.split())) for n in result.notes)
    values = {
        "mlflow.note.content": "\n".join(f"- {note}" for note in notes),
        "mlcore.error": result.error,
        "mlcore.name": result.config["name"],
    }
    return {key: value[:_LONGEST_VALUE] for key, value in values.items() if value}


def dataset(result: Result) -> DatasetInput:
    name, path = dataset_name(result.config), str(result.config["dataset"].get("path") or "")
    kind, source = "code", json.dumps({"tags": {}})
    if path:
        kind, source = "local", json.dumps({"uri": path})
    profile = json.dumps({"num_rows": result.data["rows"]})
    digest = result.data["fingerprint"]
    return DatasetInput(Dataset(name, digest, kind, source, None, profile))


def _safe_keys(keys: Iterable[str]) -> dict[str, str]:
    """One key with a character such as `<` makes MLflow reject the whole batch."""
    safe, taken = {}, set()
    for key in keys:
        name = re.sub(r"[^\w.\- ]", lambda match: _SIGNS.get(match[0], "_"), key)[:_LONGEST_KEY]
        # MySQL ignores case.
        if name.casefold() in taken:
            name += "_" + hashlib.sha256(key.encode(errors="replace")).hexdigest()[:6]
        taken.add(name.casefold())
        safe[key] = name
    return safe
