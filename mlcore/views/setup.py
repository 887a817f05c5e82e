"""What was run on what: the header of every view."""

from collections.abc import Collection, Mapping, Sequence, Sized
from typing import Any

from mlcore.errors import counted, listing
from mlcore.pages.blocks import Facts
from mlcore.parameters.spelling import assignments, flatten
from mlcore.storage.records import Config
from mlcore.storage.result import Result
from mlcore.tables.decisions import without_advice

_RANKED_BY = "Ranked by "
_AROUND_THE_MODEL = ("decision_threshold", "calibrate", "log_target")


def setup_facts(results: Sequence[Result]) -> Facts:
    """What the runs have in common; for a part that differs, the components that were used."""
    configs = [flatten({k: r.config[k] for k in ("features", "model")}) for r in results]
    differing = {
        key
        for key in set().union(*configs)
        if any(config.get(key) != configs[0].get(key) for config in configs)
    }
    first, *others = (_setup(result, differing) for result in results)
    sections: list[Mapping[str, Any]] = [result.config for result in results]
    lines = {}
    for part, line in first.items():
        if all(other.get(part) == line for other in others):
            lines[part] = line
        elif part in results[0].config:
            lines[part] = listing(dict.fromkeys(config[part]["name"] for config in sections))
    own, *theirs = (result.data.get("decisions", []) for result in results)
    decisions = [line for line in own if all(line in other for other in theirs)]
    for reason in [line for line in decisions if line.startswith(_RANKED_BY)]:
        decisions.remove(reason)
        lines["ranked by"] = reason.removeprefix(_RANKED_BY)
    dataset = dataset_facts(lines["dataset"], decisions)
    name = results[0].config["name"]
    named = {"name": name} if name and all(r.config["name"] == name for r in results) else {}
    return Facts({**named, **lines, **dataset.lines}, dataset.advice)


def dataset_facts(summary: str, decisions: Sequence[str]) -> Facts:
    """The dataset's line is followed by how its source was read."""
    read = without_advice(decisions)
    advice = [line for line in decisions if not without_advice([line])]
    return Facts({"dataset": "\n".join([summary, *read])}, {"dataset": advice})


def component(config: Mapping[str, Any], kind: str, omit: Collection[str] = ()) -> str:
    """Its name and parameters. A model's null can mean much, as in `C=null`, so it is shown."""
    empty: tuple[Any, ...] = ([], {}) if kind == "model" else ([], {}, None)
    values = flatten(config[kind])
    name = values.pop("name")
    shown = {k: v for k, v in values.items() if v not in empty and f"{kind}.{k}" not in omit}
    return f"{name} {assignments(shown)}".strip()


def _setup(result: Result, omit: Collection[str]) -> dict[str, str]:
    """A line for each part; `omit` holds full keys such as `model.k`."""
    config, data = result.config, result.data
    tuned = [key for key in config["tune"] or () if key != "evaluator"]
    lines = {
        kind: component(config, kind, (*tuned, *omit)) for kind in ("dataset", "features", "model")
    }
    lines["evaluator"] = config["evaluator"]["name"]
    around = {
        key: value for key in _AROUND_THE_MODEL if (value := dict(config)[key]) not in (None, False)
    }
    if around:
        lines["with"] = assignments(around)
    if result.status == "failed":
        return lines
    size = data_size(data["rows"], data["columns"], data["classes"], data["target"])
    lines["dataset"] = f"{selection(config)}: {size}"
    if positive := data["positive"]:
        lines["positive"] = f"{data['target']} = {positive}"
    remarks = {"chosen by": result.features["chosen_by"], "scaled": result.features.get("scaled")}
    if said := [f"{words} {what}" for words, what in remarks.items() if what]:
        lines["features"] += f" ({'; '.join(said)})"
    if tune := config["tune"]:
        lines["tuned"] = f"{', '.join(tuned)}, by {tune['evaluator']['name']} inside each split"
    if description := result.evaluation["description"]:
        lines["evaluator"] += f": {description}"
    return lines


def selection(config: Config) -> str:
    """The dataset's name, and whatever narrows it."""
    select = config["select"]
    idle = ("sample",) if select["take"] is None else ()
    narrowed = {
        key: value
        for key, value in select.items()
        if value not in (None, []) and key not in idle and (key, value) != ("part", "all")
    }
    return f"{config['dataset']['name']} {assignments(narrowed)}".strip()


def data_size(rows: int, columns: Sized, classes: Sized, target: str) -> str:
    outcome = counted(len(classes), "class") if classes else f"target {target}"
    return f"{counted(rows, 'row')}, {counted(len(columns), 'column')}, {outcome}"
