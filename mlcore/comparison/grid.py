"""The settings that tell runs apart, and whether the best lies at the edge of those tried."""

from collections.abc import Sequence
from typing import Any

from mlcore.config.settings import OPERATIONAL
from mlcore.parameters.spelling import flatten, spell
from mlcore.storage.result import Result

Settings = dict[str, Any]


def telling_settings(results: Sequence[Result]) -> list[Settings]:
    """For each run, what its sweep varied; for runs of several commands, what differs."""
    if all(result.varied and result.sweep == results[0].sweep for result in results):
        return [result.varied for result in results]
    configs = [flatten(result.config) for result in results]
    values: dict[str, set[str]] = {}
    for config in configs:
        for key, value in config.items():
            values.setdefault(key, set()).add(spell(value))
    differing = [
        key
        for key, seen in values.items()
        if key not in (*OPERATIONAL, "save")
        and not key.startswith("tune.evaluator")
        and (len(seen) > 1 or (key.startswith("tune.") and not all(key in c for c in configs)))
    ]
    bare = {key: _as_typed(key) for key in differing}
    names = {key: key if [*bare.values()].count(name) > 1 else name for key, name in bare.items()}
    return [{names[key]: config[key] for key in names if key in config} for config in configs]


def _as_typed(key: str) -> str:
    section, _, rest = key.partition(".")
    return section if rest == "name" else key if section == "tune" else rest or key


def edges(best: Sequence[Settings], tried: Sequence[Settings]) -> list[dict[str, Any]]:
    """Each numeric key on which all the top-scoring runs have the smallest or largest value."""
    found = []
    for key, value in best[0].items():
        if key == "seed" or not _is_number(value) or any(top.get(key) != value for top in best):
            continue
        values = {settings[key] for settings in tried if _is_number(settings.get(key))}
        if len(values) > 1 and value in (min(values), max(values)):
            side = "smallest" if value == min(values) else "largest"
            found.append({"key": key, "value": value, "side": side})
    return found


def _is_number(value: Any) -> bool:
    return isinstance(value, int | float) and not isinstance(value, bool)
