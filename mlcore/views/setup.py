"""What was run on what: the header of every view."""

from collections.abc import Collection, Sequence, Sized

from mlcore.errors import listing
from mlcore.pages.blocks import Facts
from mlcore.storage.records import Config
from mlcore.storage.result import Result
from mlcore.views.phrases import assignments, counted


def setup_facts(results: Sequence[Result]) -> Facts:
    """What the runs have in common; for a part that differs, the components that were used."""
    differing = {
        f"{kind}.{key}"
        for kind in ("features", "model")
        for key, value in results[0].config[kind].items()
        if any(result.config[kind].get(key) != value for result in results)
    }
    first, *others = (_setup(result, differing) for result in results)
    lines = {}
    for part, line in first.items():
        if all(other.get(part) == line for other in others):
            lines[part] = line
        elif part in results[0].config:
            lines[part] = listing(dict.fromkeys(_component(result, part) for result in results))
    return Facts(lines)


def _component(result: Result, kind: str) -> str:
    return str(dict(result.config)[kind]["name"])


def _setup(result: Result, omit: Collection[str]) -> dict[str, str]:
    """A line for each part; `omit` holds full keys such as `model.k`."""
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
    lines["dataset"] = "\n".join([f"{selection(config)}: {size}", *data["decisions"]])
    if chooser := result.features["chosen_by"]:
        lines["features"] += f" (chosen by {chooser})"
    if tune := config["tune"]:
        lines["tuned"] = f"{', '.join(tuned)}, by {tune['evaluator']['name']} inside each split"
    if description := result.evaluation["description"]:
        lines["evaluator"] += f": {description}"
    return lines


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
